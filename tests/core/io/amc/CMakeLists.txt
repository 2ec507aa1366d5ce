understudy_tests(io_amc LINK io_amc)
