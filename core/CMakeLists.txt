understudy_precompiled_header(core_pch)

# A folder uses only those listed before it.
understudy_subdirectories(base math anim humanoid fit surface quality ik locomotion edit builtin contact retarget io project)
