"""Builds as ststm32 does without a framework, but with this machine's compiler and OpenOCD."""

import sys

from SCons.Script import COMMAND_LINE_TARGETS, AlwaysBuild, Default, DefaultEnvironment

env = DefaultEnvironment()
print("Not using PlatformIO's registry. `firebayes build` tries it again.")

cpu = ["-mthumb", f"-mcpu={env.BoardConfig().get('build.cpu')}"]
env.PrependENVPath("PATH", env.GetProjectOption("custom_compiler_dir"))
env.Append(CCFLAGS=cpu, LINKFLAGS=cpu)
env.Replace(
    AR="arm-none-eabi-gcc-ar",
    CC="arm-none-eabi-gcc",
    CXX="arm-none-eabi-g++",
    SIZETOOL="arm-none-eabi-size",
    PROGNAME="firmware",
    PROGSUFFIX=".elf",
)

elf = "$BUILD_DIR/firmware.elf"
if "nobuild" not in COMMAND_LINE_TARGETS:
    env.BuildProgram()
    copy = env.VerboseAction("arm-none-eabi-objcopy -O binary $SOURCE $TARGET", "Building $TARGET")
    Default(env.Alias("buildprog", env.Command("$BUILD_DIR/firmware.bin", elf, copy)))
    env.Depends("upload", "buildprog")
AlwaysBuild(env.Alias("nobuild", elf))

# An upload_command in platformio.ini replaces UPLOADCMD, and is given the .bin as by ststm32.
source = "$BUILD_DIR/firmware.bin"
if "upload" in COMMAND_LINE_TARGETS and not env.GetProjectOption("upload_command"):
    probe = env.subst("$UPLOAD_PROTOCOL")
    if probe not in ("stlink", "cmsis-dap", "jlink"):
        sys.exit(f"Error: upload_protocol {probe} needs the registry, or an upload_command")
    if not env.WhereIs("openocd"):
        sys.exit("Error: uploading needs OpenOCD: `apt install openocd`, `brew install openocd`")
    source = elf
    env.Replace(
        UPLOADERFLAGS=[
            *("-f", f"interface/{probe}.cfg"),
            *(() if probe == "stlink" else ("-c", "transport select swd")),
            *("-f", f"target/{env.BoardConfig().get('debug.openocd_target')}.cfg"),
            *("-c", "program {$SOURCE} verify reset; shutdown;"),
        ],
        UPLOADCMD="openocd $UPLOADERFLAGS",
    )
AlwaysBuild(env.Alias("upload", source, env.VerboseAction("$UPLOADCMD", "Uploading $SOURCE")))
