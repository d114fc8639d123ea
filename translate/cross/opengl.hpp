// OpenGL has no sets and no separate samplers, and links all stages of a program by their names.
#pragma once

#include <spirv_glsl.hpp>

#include "translate/common/module.hpp"
#include "translate/cross/prepare.hpp"

namespace renderscale::translate {

inline constexpr const char* kTableBlock = "RenderScaleTable";

/// Takes away the locations and bindings that the source didn't give, and picks the options that can spell the rest.
void restoreAsWritten(spirv_cross::CompilerGLSL& compiler, const Words& asWritten);

/// Keeps the source's origin_upper_left and pixel_center_integer on gl_FragCoord, which SPIRV-Cross leaves out.
void keepPixelConventions(spirv_cross::CompilerGLSL& compiler);

/// Keeps the old built-ins that SPIR-V lacks, such as gl_Color. If the output has another version than the source,
/// gl_FragColor and gl_FragData become ordinary outputs.
void keepLegacyBuiltIns(spirv_cross::CompilerGLSL& compiler, bool sameVersion);

/// Throws on text that a driver would refuse, or take for something that the source didn't say.
void checkOpenGlText(const spirv_cross::CompilerGLSL& compiler, const std::string& text);

/// Makes one sampler of each pair of texture and sampler, and returns all descriptors that OpenGL will see.
std::vector<Descriptor> combineSamplers(spirv_cross::CompilerGLSL& compiler, const std::optional<Table>& table);

/// Gives the descriptors of all sets bindings that don't clash, counting each kind of bind point on its own.
void mergeSets(spirv_cross::CompilerGLSL& compiler, const std::vector<Descriptor>& descriptors);

/// Gives the scale table a name such as RenderScaleTableFrag. The stages' tables differ in length, so they would fail
/// to link under one name.
void nameTableByStage(spirv_cross::CompilerGLSL& compiler, const Descriptor& table);

BindPoint openGlBindPoint(const spirv_cross::CompilerGLSL& compiler, const Descriptor& descriptor);

/// The descriptor's name and binding in the output. Call it once the compiler has run.
Resource openGlResource(const spirv_cross::CompilerGLSL& compiler, const Descriptor& descriptor);

}  // namespace renderscale::translate
