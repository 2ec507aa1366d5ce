understudy_tests(locomotion LINK core_edit core_builtin io_path)
