// The flow graph behind the shader's coordinates, with the facts of each node.
#pragma once

#include "passes/analysis/built_ins.hpp"
#include "passes/analysis/grid/grid.hpp"
#include "passes/phases/facts.hpp"
#include "passes/phases/steps.hpp"

namespace renderscale::passes {

/// What the rules need to know about a module that is one kernel.
struct KernelTraits {
  bool isKernel = false;
  GroupSize groupSize;
  bool idsAreIndices = false;       ///< it runs along x alone, so that one id must hold both axes
  bool needsUniformGroups = false;  ///< a value that is the same in a whole group must stay so
};

/// The nodes of a coordinate's x and y.
using Position = std::array<NodeId, 2>;

/// Two image uses have the same key if the same instructions compute their coordinates, though perhaps in different
/// iterations or calls.
struct PositionKey {
  uint32_t x;
  uint32_t y;
  friend bool operator==(PositionKey, PositionKey) = default;
};

struct Coordinates {
  explicit Coordinates(const Shader& shader)
      : flow(shader.module, shader.lanes, shader.writes), facts(shader.module.pool()), position(shader.module.pool()) {}

  Flow flow;
  KernelTraits kernel;
  Vector<Facts> facts;        ///< for each node
  Vector<Position> position;  ///< for each image use; it is constant for a use that is not traced

  [[nodiscard]] Facts factsOf(Position lanes) const { return facts[lanes[0]] | facts[lanes[1]]; }
  [[nodiscard]] bool isOwnPosition(size_t use) const;
  [[nodiscard]] PositionKey keyOf(size_t use) const;
  /// The node of a lane of a spot's operand.
  [[nodiscard]] NodeId nodeAt(const Spot& spot, uint32_t lane) const {
    return flow.traced(spot.instruction, {spot.instruction[spot.word], lane});
  }
};

/// The lanes of a spot that its operand really has, if they are 32 bits wide.
Flags<uint32_t> lanesOf(const Module& module, const Spot& spot);

/// Traces the grid's spots, and the x and y of each image use whose index `select` accepts.
Coordinates traceCoordinates(const Shader& shader, const Images& images, const Grid& grid,
                             llvm::function_ref<bool(uint32_t)> select);

}  // namespace renderscale::passes
