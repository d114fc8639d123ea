#!/usr/bin/env python3
"""generate.py VK_XML EXTENSIONS FOLDER: writes the layer's function tables, and its code to record and replay."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable, Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

NEWEST_VERSION = "1.3"
# These commands get no generated recorder, since their arguments depend on layouts or templates. Those that the layer
# offers are recorded by objects/command_buffers.cpp, as one of OWN_OPS or as a plain PushConstants.
RECORDED_BY_HAND = re.compile("vkCmd(BindDescriptor|PushDescriptor|PushConstants2|SetDescriptorBuffer)")
OWN_OPS = ["BindSets", "PushDescriptors"]
BATCHES = ["VkSubmitInfo", "VkSubmitInfo2", "VkBindSparseInfo"]


@dataclass
class Field:
    """A command's parameter or a structure's member."""

    name: str
    type: str
    declaration: str
    count: str  # how many elements a pointer points to, in terms of the other fields, such as "regionCount"
    stride: str | None

    @property
    def is_pointer(self) -> bool:
        return "*" in self.declaration

    @property
    def array_length(self) -> int:
        match = re.search(r"\[(\d+)\]", self.declaration)
        return int(match[1]) if match else 0


def is_vulkan(element: Element) -> bool:
    return "vulkan" in element.get("api", element.get("supported", "vulkan")).split(",")


def fields_of(parent: Element, tag: str) -> list[Field]:
    fields = []
    for element in filter(is_vulkan, parent.findall(tag)):
        text = (element.text or "") + "".join(
            ("" if part.tag == "comment" else part.text or "") + (part.tail or "") for part in element)
        count = element.get("altlen", element.get("len", "1")).split(",")[0]
        fields.append(Field(element.findtext("name", ""), element.findtext("type", ""), " ".join(text.split()), count,
                            element.get("stride")))
    return fields


def add_newer(root: Element) -> None:
    newer = ElementTree.parse(Path(__file__).parent / "vulkan" / "newer.xml").getroot()
    for extension in newer.findall("extensions/extension"):
        name = extension.attrib["name"]
        if not any(map(is_vulkan, root.findall(f"extensions/extension[@name='{name}']"))):
            ElementTree.SubElement(root, "extensions").append(extension)
            ElementTree.SubElement(root, "commands").extend(
                command for each in extension.iter("command") for command in newer.findall("commands/command")
                if command.findtext("proto/name") == each.get("name"))


class Registry:
    """What vulkan_core.h declares."""

    def __init__(self, path: str) -> None:
        root = ElementTree.parse(path).getroot()
        add_newer(root)
        self.versions = list(filter(is_vulkan, root.findall("feature")))
        self.extensions = {each.attrib["name"]: each for each in root.findall("extensions/extension")
                           if is_vulkan(each) and not each.get("platform")}
        everything = [*self.versions, *self.extensions.values()]

        commands = list(filter(is_vulkan, root.findall("commands/command")))
        self.aliases = {each.attrib["name"]: each.attrib["alias"] for each in commands if each.get("alias")}
        self.parameters = {each.findtext("proto/name", ""): fields_of(each, "param") for each in commands}
        self.commands = self.required("command", everything)

        declared = self.required("type", everything)
        structures = {each.attrib["name"]: each for each in root.findall("types/type[@category='struct']")
                      if each.attrib["name"] in declared and is_vulkan(each) and not each.get("alias")}
        self.members = {name: fields_of(each, "member") for name, each in structures.items()}
        self.extends = {name: each.get("structextends", "").split(",") for name, each in structures.items()}
        self.types = {name: member.attrib["values"] for name, each in structures.items()
                      for member in each.findall("member[@values]")}

    @staticmethod
    def required(tag: str, owners: Iterable[Element]) -> list[str]:
        return sorted({each.attrib["name"] for owner in owners for block in filter(is_vulkan, owner.findall("require"))
                       for each in block.findall(tag)})

    def canonical(self, command: str) -> str:
        return self.canonical(self.aliases[command]) if command in self.aliases else command

    def functions(self, *handles: str) -> list[str]:
        return [name for name in self.commands if self.parameters[self.canonical(name)][0].type in handles]

    def recorded(self, extensions: list[str]) -> list[str]:
        owners = [each for each in self.versions if each.attrib["number"] <= NEWEST_VERSION]
        owners += [self.extensions[name] for name in [*extensions, "VK_EXT_debug_utils"] if name in self.extensions]
        names = {self.canonical(name) for name in self.required("command", owners)}
        return sorted(name for name in names if name.startswith("vkCmd") and not RECORDED_BY_HAND.match(name))

    def has_pointers(self, structure: str) -> bool:
        return any(each.is_pointer or self.has_pointers(each.type) for each in self.members.get(structure, []))

    def reachable(self, types: Iterable[str]) -> list[str]:
        """The structures with pointers among these, and all that they can lead to."""
        found: set[str] = set()
        pending = list(types)
        while pending:
            name = pending.pop()
            if name not in found and self.has_pointers(name):
                found.add(name)
                pending += [member.type for member in self.members[name]]
                pending += [other for other, bases in self.extends.items() if name in bases]
        return sorted(found)


def read_extensions(path: str, registry: Registry) -> dict[str, list[str]]:
    parts = re.split(r"\[(\w+)\]", re.sub("#.*", "", Path(path).read_text()))
    sections = {section: names.split() for section, names in zip(parts[1::2], parts[2::2])}
    sections["scaled"] += [name for name in sections.pop("scaled_if_known") if name in registry.extensions]
    return sections


def keep(registry: Registry, fields: list[Field]) -> Iterator[str]:
    """Statements that make the pointers of `it` point to copies in the arena."""
    names = "|".join(field.name for field in fields)
    for field in fields:
        value, count = f"it.{field.name}", re.sub(rf"\b({names})\b", r"it.\1", field.count)
        if field.name == "pNext":
            yield "it.pNext = keepChain(arena, it.pNext);"
        elif not field.is_pointer:
            if registry.has_pointers(field.type):
                yield f"keep(arena, {value});"
        elif count == "null-terminated":
            yield f"if ({value}) {value} = arena.copy({value}, std::strlen({value}) + 1);"
        elif field.stride:
            yield f"{value} = arena.copyStrided({value}, {count}, it.{field.stride});"
        elif field.type == "void":
            yield f"{value} = arena.copy(static_cast<const std::byte*>({value}), static_cast<size_t>({count}));"
        else:
            copy = "keepAll(arena, " if registry.has_pointers(field.type) else "arena.copy("
            yield f"{value} = {copy}{value}, {count});"


def function_tables(registry: Registry) -> dict[str, list[str]]:
    return {"Instance": registry.functions("VkInstance", "VkPhysicalDevice"),
            "Device": registry.functions("VkDevice", "VkQueue", "VkCommandBuffer")}


def header(registry: Registry, recorded: list[str]) -> Iterator[str]:
    yield '#pragma once\n#include <array>\n#include "layer/vulkan/newer.hpp"\nnamespace renderscale::layer {'
    for level, names in function_tables(registry).items():
        yield f"struct {level}Functions {{"
        yield f"  {level}Functions(Vk{level} handle, PFN_vkGet{level}ProcAddr find);"
        yield from (f"  PFN_{name} {name};" for name in names)
        yield "};"
    for name, value in registry.types.items():
        yield f"template <> inline constexpr VkStructureType kTypeOf<{name}> = {value};"

    ops = [name.removeprefix("vkCmd") for name in recorded]
    draws = [op for op in ops if op.startswith("Draw")]
    yield f"enum class Op : uint16_t {{ {', '.join(draws + [op for op in ops if op not in draws] + OWN_OPS)} }};"
    yield f"constexpr bool isDraw(Op op) {{ return op <= Op::{draws[-1]}; }}"
    yield "struct Command { Op op; };\nnamespace cmd {"
    for name, op in zip(recorded, ops):
        members = [f"std::array<{each.type}, {each.array_length}> {each.name};" if each.array_length
                   else f"{each.declaration};" for each in registry.parameters[name][1:]]
        yield f"struct {op} : Command {{ {' '.join(members)} }};"
    yield "}}"


def tables(registry: Registry, extensions: dict[str, list[str]]) -> Iterator[str]:
    for level, names in function_tables(registry).items():
        yield f"{level}Functions::{level}Functions(Vk{level} handle, PFN_vkGet{level}ProcAddr find) {{"
        yield "  static constexpr const char* kNames[]{"
        for name in names:
            # Each function is looked up under all of its aliases. For a device the longer names, such as ...KHR, come
            # first: they are found only if their extension is enabled, so a function found that way is safe to call.
            same = [other for other in names if registry.canonical(other) == registry.canonical(name)]
            yield '    "' + "".join(f"{other}\\0" for other in sorted(same, key=len, reverse=level == "Device")) + '",'
        yield "  };\n  PFN_vkVoidFunction found[std::size(kNames)]{};"
        yield "  for (size_t i = 0; i < std::size(kNames); ++i)"
        yield "    for (const char* name = kNames[i]; *name && !found[i]; name += std::strlen(name) + 1)"
        yield "      found[i] = find(handle, name);"
        yield "  static_assert(sizeof(found) == sizeof(*this));"
        yield "  std::memcpy(static_cast<void*>(this), found, sizeof(found));\n}"

    yield "PFN_vkVoidFunction functionIn(const InstanceFunctions& vk, std::string_view name) {"
    for name in function_tables(registry)["Instance"]:
        yield f'  if (name == "{name}") return reinterpret_cast<PFN_vkVoidFunction>(vk.{name});'
    yield "  return nullptr;\n}"

    yield "std::string_view canonicalName(std::string_view name) {\n  static constexpr const char* kAliases[][2]{"
    yield from (f'    {{"{name}", "{registry.canonical(name)}"}},' for name in registry.aliases)
    yield "  };\n  for (const auto& [alias, canonical] : kAliases) if (name == alias) return canonical;"
    yield "  return name;\n}"

    yield "size_t sizeOf(VkStructureType type) {\n  switch (type) {"
    yield from (f"    case {value}: return sizeof({name});" for name, value in registry.types.items())
    yield "    default: return 0;\n  }\n}"

    yield "Support supportFor(std::string_view extension) {"
    for section, names in extensions.items():
        yield "  for (const char* name : {" + ", ".join(f'"{name}"' for name in names) + "})"
        yield f"    if (extension == name) return Support::{section.title().replace('_', '')};"
    yield "  return Support::Hidden;\n}"


def deep_copies(registry: Registry, structures: list[str]) -> Iterator[str]:
    yield from (f"void keep(Arena& arena, {name}& it);" for name in structures)
    yield "template <class T> T* keepAll(Arena& arena, const T* first, size_t count) {"
    yield "  T* copy = arena.copy(first, count);"
    yield "  for (size_t i = 0; copy && i < count; ++i) keep(arena, copy[i]);\n  return copy;\n}"
    yield "void* keepChain(Arena& arena, const void* chain) {"
    yield "  for (auto* link = static_cast<const VkBaseInStructure*>(chain); link; link = link->pNext)"
    yield "  switch (link->sType) {"
    for name in filter(registry.types.__contains__, structures):
        yield f"    case {registry.types[name]}: return keepAll(arena, reinterpret_cast<const {name}*>(link), 1);"
    yield "    default: break;\n  }\n  return nullptr;\n}"
    for name in structures:
        yield f"void keep(Arena& arena, {name}& it) {{ {' '.join(keep(registry, registry.members[name]))} }}"


def commands(registry: Registry, recorded: list[str]) -> Iterator[str]:
    yield "namespace {"
    types = (each.type for name in recorded for each in registry.parameters[name])
    yield from deep_copies(registry, registry.reachable([*types, *BATCHES]))
    for name in recorded:
        op, parameters = name.removeprefix("vkCmd"), registry.parameters[name]
        values = ["{" + ", ".join(f"{each.name}[{i}]" for i in range(each.array_length)) + "}" if each.array_length
                  else each.name for each in parameters[1:]]
        yield f"VKAPI_ATTR void VKAPI_CALL record{op}({', '.join(each.declaration for each in parameters)}) {{"
        yield "  CommandList& list = CommandList::of(commandBuffer);\n  [[maybe_unused]] Arena& arena = list.arena;"
        yield f"  [[maybe_unused]] auto& it = list.add(cmd::{op}{{{', '.join([f'{{Op::{op}}}', *values])}}});"
        yield f"  {' '.join(keep(registry, parameters[1:]))}\n}}"
    yield "}"

    for name in BATCHES:
        yield f"template <> const {name}* deepCopy(Arena& arena, const {name}* first, size_t count) {{"
        yield "  return keepAll(arena, first, count);\n}"

    yield "PFN_vkVoidFunction recorderOf(std::string_view name) {"
    for name in recorded:
        op = name.removeprefix("vkCmd")
        yield f'  if (name == "{name}") return reinterpret_cast<PFN_vkVoidFunction>(record{op});'
    yield "  return nullptr;\n}"

    yield "void play(const DeviceFunctions& vk, VkCommandBuffer commands, const Command& command) {"
    yield "  switch (command.op) {"
    for name in recorded:
        op, parameters = name.removeprefix("vkCmd"), registry.parameters[name]
        values = [f", it.{each.name}" + (".data()" if each.array_length else "") for each in parameters[1:]]
        yield f"    case Op::{op}: {{ [[maybe_unused]] auto& it = static_cast<const cmd::{op}&>(command);"
        yield f"      return vk.{name}(commands{''.join(values)}); }}"
    yield "    default: return;\n  }\n}"


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    registry = Registry(sys.argv[1])
    extensions = read_extensions(sys.argv[2], registry)
    recorded = registry.recorded(extensions["scaled"])
    source = ['#include "layer/vulkan/command_list.hpp"', "namespace renderscale::layer {",
              *tables(registry, extensions), *commands(registry, recorded), "}"]
    folder = Path(sys.argv[3])
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "vulkan_registry.hpp").write_text("\n".join(header(registry, recorded)) + "\n")
    (folder / "vulkan_registry.cpp").write_text("\n".join(source) + "\n")


if __name__ == "__main__":
    main()
