understudy_precompiled_header(core_pch)

# A folder uses only those listed before it.
understudy_subdirectories(base math anim rig import robot contact surface quality ik locomotion edit builtin collision solve
                          retarget io trace vision project batch live)
