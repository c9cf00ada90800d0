"""firebayes build"""

from typing import TYPE_CHECKING

from firebayes.commands.options import ModelOption

if TYPE_CHECKING:
    from firebayes.codegen.project.project import Project
    from firebayes.codegen.toolchain.build import Image


def build(model: ModelOption = None) -> None:
    """Build the firmware with PlatformIO, and print its flash and RAM."""
    import firebayes.codegen.toolchain.build
    from firebayes.codegen.project.project import Project

    project = Project.find(model=model)
    print(describe(project, firebayes.codegen.toolchain.build.build(project)))


def describe(project: "Project", image: "Image") -> str:
    """What the image holds, and how much of the part it takes."""
    chip = project.settings.chip
    return (
        f"board  {project.settings.board}\n"
        f"model  {project.model.hash} ({project.model.method})\n"
        f"flash  {image.flash_bytes} of {chip.flash_bytes} bytes\n"
        f"RAM    {image.ram_bytes} of {chip.ram_bytes} bytes, "
        f"with {image.stack_bytes} of worst-case stack\n"
        f"image  {image.elf}"
    )
