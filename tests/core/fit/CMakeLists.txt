understudy_tests(fit LINK core_fit)
