understudy_tests(live LINK core_live)
