understudy_tests(import LINK core_project)
