understudy_library(core_rig PUBLIC core_anim)
understudy_embed(core_rig presets preset_files.inc)
