understudy_tests(import LINK core_import io_bvh)
