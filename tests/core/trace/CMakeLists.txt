understudy_tests(trace LINK core_trace)
