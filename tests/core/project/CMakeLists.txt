understudy_tests(project LINK core_batch)
