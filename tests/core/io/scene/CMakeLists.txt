understudy_tests(io_scene LINK io_scene)
