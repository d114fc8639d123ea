// What all output languages need done before SPIRV-Cross writes them.
#pragma once

#include <renderscale/translate.hpp>
#include <spirv_cross.hpp>

#include "translate/common/module.hpp"

namespace renderscale::translate {

/// SPIRV-Cross copies the names of entry points, and strings, into its output unchanged. This makes them safe for that.
spirv_cross::ParsedIR parseModule(const Words& words);

/// None for a kind of shader that we have no name for.
std::optional<Stage> stageOf(spv::ExecutionModel model);

/// Picks the entry point that the options name. Throws unless there is exactly one such.
spirv_cross::EntryPoint selectEntryPoint(spirv_cross::Compiler& compiler, const InputOptions& input);

enum class Kind : uint8_t {
  UniformBuffer,
  PushConstants,
  StorageBuffer,
  Combined,
  Texture,
  StorageImage,
  Sampler,
};

/// A variable that the caller binds something to.
struct Descriptor {
  uint32_t id = 0;
  uint32_t typeId = 0;  ///< without arrays and pointers
  Kind kind = Kind::UniformBuffer;
  std::optional<Binding> origin;
  uint32_t count = 1;  ///< 0 if unknown
  bool holdsTable = false;

  [[nodiscard]] bool isBlock() const { return kind <= Kind::StorageBuffer; }
};

/// In the order of their sets and bindings, with those that have none last.
std::vector<Descriptor> descriptorsOf(const spirv_cross::Compiler& compiler, const std::optional<Table>& table);

void addResource(Target& target, const Descriptor& descriptor, const Resource& resource);

/// Names each block that has no instance name after its type, where SPIRV-Cross would call it _12.
void nameInstances(spirv_cross::Compiler& compiler);

/// SPIR-V's name for a built-in, such as "InvocationId" for 8.
std::string builtInName(uint32_t builtIn);

/// Runs the compiler. Throws if the text holds a placeholder for something that the language lacks.
std::string compileText(spirv_cross::Compiler& compiler);

/// A variable's name as the output spells it. Call it once the compiler has run.
std::string variableName(const spirv_cross::Compiler& compiler, uint32_t id);

/// Turns bindings into the numbers of another API. There, an array of 3 textures at number 0 also takes 1 and 2, and
/// sets may not exist. So a texture at binding 1 may have to move to 3.
class Numbering {
public:
  /// Takes `count` numbers in a row that are free at each of the `points`, at `wanted` or as soon after it as possible.
  /// Returns the first of them.
  uint32_t take(const std::vector<BindPoint>& points, uint32_t space, uint32_t wanted, uint32_t count);

  /// Takes these very numbers, free or not.
  void reserve(BindPoint point, uint32_t space, uint64_t begin, uint64_t count);

private:
  struct Range {
    BindPoint point;
    uint32_t space;
    uint64_t begin;
    uint64_t end;
  };
  std::vector<Range> taken_;  ///< sorted by `begin`
};

}  // namespace renderscale::translate
