#pragma once

#include <spirv_hlsl.hpp>

#include "translate/cross/bare_blocks.hpp"

namespace renderscale::translate {

/// SPIRV-Cross's HLSL, corrected where it would mean something other than the module does.
class HlslWriter : public spirv_cross::CompilerHLSL {
public:
  using CompilerHLSL::CompilerHLSL;

  /// Runs the compiler. Throws on whatever the text would lose.
  std::string text();

  /// An input's or output's name in the text.
  std::string stageName(uint32_t variable);

private:
  void refuseLostOperands();
  void refuseMissingBuiltIns();
};

/// For a module that came from HLSL: declares its resources as the source did, since the caller binds them so.
class SourceHlslWriter : public HlslWriter {
public:
  SourceHlslWriter(spirv_cross::ParsedIR module, const Declarations& source);

  /// What the source says of a resource. Null for the scale table, for $Globals and for what the language adds.
  [[nodiscard]] const Declaration* declarationOf(uint32_t variable) const;
  [[nodiscard]] bool isGlobals(uint32_t variable) const;

  /// glslang makes two variables of a texture that is sampled both with and without a comparison. This drops the
  /// second.
  void dropSecondNames(std::vector<Descriptor>& descriptors);
  void nameBuffers(const std::vector<Descriptor>& descriptors);

  /// Gives the resources the types that they have in the source.
  void restoreResources(const std::vector<Descriptor>& descriptors);

  /// Gives textures, samplers and specialization constants their attributes again, such as [[vk::binding(1)]].
  [[nodiscard]] std::string withAttributes(std::string text) const;

  /// Makes the text index structured buffers and call their GetDimensions() as HLSL source does.
  [[nodiscard]] std::string withStructuredBuffers(std::string text) const;

private:
  void emit_buffer_block(const spirv_cross::SPIRVariable& variable) override;
  void replace_illegal_names() override;

  bool staysStruct(uint32_t variable);
  void emitMembers(const spirv_cross::SPIRVariable& variable);
  void emitStorageBuffer(const spirv_cross::SPIRVariable& variable, const Declaration* declaration);
  std::string registerOf(uint32_t variable, char kind);
  std::string typeName(const spirv_cross::SPIRType& type);

  /// Gives the variable a type of its own, which can then be changed.
  spirv_cross::SPIRType& ownType(uint32_t variable);
  void makeIndexable(const Descriptor& descriptor);
  void freeMemberNames(const std::vector<Descriptor>& descriptors);

  const Declarations& source_;
  std::map<uint32_t, const Declaration*> declarations_;  ///< by variable
  std::map<uint32_t, std::string> blockNames_;           ///< by variable, as in the module
  std::vector<uint32_t> structured_;
};

}  // namespace renderscale::translate
