#include "translate/hlsl/packing.hpp"

#include <algorithm>
#include <unordered_map>

#include "translate/common/instructions.hpp"

namespace renderscale::translate {
namespace {

/// Direct3D divides a constant buffer into rows of four floats.
constexpr uint32_t kRowBytes = 16;

uint32_t roundedUp(uint32_t value, uint32_t multiple) { return (value + multiple - 1) / multiple * multiple; }

enum class Packing : uint8_t {
  Rows,   ///< of a cbuffer or a tbuffer
  Tight,  ///< of a structured buffer, as in C
};

/// How much room a type takes, and what its offset must be a multiple of.
struct Footprint {
  uint32_t size = 0;
  uint32_t alignment = 1;
  bool differs = false;  ///< whether the module lays out the type's inside differently from Direct3D
};

struct PackedMember {
  std::string name;
  uint32_t* offset = nullptr;  ///< the word of the module that holds it
  uint32_t matrixStride = 0;
  bool isRowMajor = false;  ///< in SPIR-V's sense, which is the opposite of HLSL's
};

struct PackedType {
  spv::Op opcode = spv::OpNop;
  Operands operands;  ///< after the id
  std::string name;
  uint32_t arrayStride = 0;
  bool isBlock = false;
  std::map<uint32_t, PackedMember> members;
};

class Packer {
public:
  explicit Packer(Words& words) {
    forEachInstruction(words, [&](spv::Op opcode, std::span<uint32_t> operands) { read(opcode, operands); });
  }

  std::vector<std::string> apply(Declarations& declarations) {
    std::vector<std::string> differences;
    for (const auto& [variable, block] : buffers_) {
      PackedType& type = types_[block];
      const bool isStructured = type.members[0].name == "@data";
      const std::string& name = isStructured ? types_[variable].name : type.name;
      bool differs = false;
      if (isStructured) {
        differs = footprint(type.operands[0], type.members[0], Packing::Tight).differs;
      } else if (type.members[0].name != "@count") {
        differs = packBlock(type, declarations);
      }
      if (differs)
        differences.push_back("'" + name + "' has Vulkan's layout here, which is not the one that Direct3D gives it");
    }
    return differences;
  }

  /// The module's stride and Direct3D's, for a variable that is a structured buffer.
  std::pair<uint32_t, uint32_t> stridesOf(uint32_t variable) {
    const auto buffer = std::ranges::find(buffers_, variable, &std::pair<uint32_t, uint32_t>::first);
    if (buffer == buffers_.end()) return {};
    PackedType& block = types_[buffer->second];
    const PackedType& array = types_[block.operands[0]];
    return {array.arrayStride, footprint(array.operands[0], block.members[0], Packing::Tight).size};
  }

private:
  void read(spv::Op opcode, std::span<uint32_t> operands) {
    if (opcode == spv::OpName) {
      types_[operands[0]].name = stringAt(operands.subspan(1));
    } else if (opcode == spv::OpMemberName) {
      types_[operands[0]].members[operands[1]].name = stringAt(operands.subspan(2));
    } else if (opcode == spv::OpDecorate) {
      if (operands[1] == spv::DecorationArrayStride) types_[operands[0]].arrayStride = operands[2];
      if (operands[1] == spv::DecorationBlock || operands[1] == spv::DecorationBufferBlock)
        types_[operands[0]].isBlock = true;
    } else if (opcode == spv::OpMemberDecorate) {
      PackedMember& member = types_[operands[0]].members[operands[1]];
      if (operands[2] == spv::DecorationOffset) member.offset = &operands[3];
      if (operands[2] == spv::DecorationMatrixStride) member.matrixStride = operands[3];
      if (operands[2] == spv::DecorationRowMajor) member.isRowMajor = true;
    } else if (opcode >= spv::OpTypeBool && opcode <= spv::OpTypePointer) {
      types_[operands[0]].opcode = opcode;
      types_[operands[0]].operands = operands.subspan(1);
    } else if (opcode == spv::OpConstant || opcode == spv::OpSpecConstant) {
      constants_[operands[1]] = operands[2];
    } else if (opcode == spv::OpVariable) {
      uint32_t type = types_[operands[0]].operands[1];
      while (types_[type].opcode == spv::OpTypeArray || types_[type].opcode == spv::OpTypeRuntimeArray)
        type = types_[type].operands[0];
      if (types_[type].isBlock && types_[type].members[0].offset != nullptr) buffers_.emplace_back(operands[1], type);
    }
  }

  /// The first offset from `end` on that Direct3D allows. Nothing may cross into the next row unless it starts a row.
  static uint32_t place(uint32_t end, Footprint footprint, Packing packing) {
    const uint32_t offset = roundedUp(end, footprint.alignment);
    const bool crosses = packing == Packing::Rows && offset % kRowBytes + footprint.size > kRowBytes;
    return crosses ? roundedUp(offset, kRowBytes) : offset;
  }

  /// The footprint of an array or a matrix. With Packing::Rows each element starts a row, but the last one leaves the
  /// rest of its row free: `float a[2]` takes 20 bytes.
  static Footprint repeated(Footprint element, uint32_t count, uint32_t moduleStride, Packing packing) {
    const uint32_t alignment = packing == Packing::Rows ? kRowBytes : element.alignment;
    const uint32_t stride = roundedUp(element.size, alignment);
    return {stride * (count - 1) + element.size, alignment, element.differs || (count > 1 && stride != moduleStride)};
  }

  Footprint footprint(uint32_t id, const PackedMember& member, Packing packing) {
    PackedType& type = types_[id];
    const auto part = [&] { return footprint(type.operands[0], member, packing); };
    switch (type.opcode) {
      case spv::OpTypeInt:
      case spv::OpTypeFloat: return {type.operands[0] / 8, type.operands[0] / 8};
      case spv::OpTypeVector: return {part().size * type.operands[1], part().alignment};
      case spv::OpTypeMatrix: {
        const Footprint column = part();
        if (!member.isRowMajor) return repeated(column, type.operands[1], member.matrixStride, packing);
        const Footprint row{column.alignment * type.operands[1], column.alignment};
        return repeated(row, column.size / column.alignment, member.matrixStride, packing);
      }
      case spv::OpTypeArray: return repeated(part(), constants_[type.operands[1]], type.arrayStride, packing);
      case spv::OpTypeRuntimeArray: return repeated(part(), 2, type.arrayStride, packing);
      case spv::OpTypeStruct: return structFootprint(type, packing);
      default: return {};
    }
  }

  Footprint structFootprint(PackedType& type, Packing packing) {
    Footprint whole{.alignment = packing == Packing::Rows ? kRowBytes : 1};
    for (uint32_t i = 0; i < type.operands.size(); ++i) {
      const PackedMember& member = type.members[i];
      const Footprint part = footprint(type.operands[i], member, packing);
      const uint32_t offset = place(whole.size, part, packing);
      whole = {offset + part.size, std::max(whole.alignment, part.alignment),
               whole.differs || part.differs || (member.offset != nullptr && *member.offset != offset)};
    }
    if (packing == Packing::Tight) whole.size = roundedUp(whole.size, whole.alignment);
    return whole;
  }

  /// Works out Direct3D's offsets for a constant buffer. A member with a stated offset goes there, and the others
  /// follow the last of those. Returns whether the module's layout differs from Direct3D's.
  bool packBlock(PackedType& block, Declarations& declarations) {
    std::vector<Footprint> parts;
    std::vector<std::optional<uint32_t>> stated;
    uint32_t end = 0;
    for (uint32_t i = 0; i < block.operands.size(); ++i) {
      const Declaration* member = declarations.member(block.name, block.members[i].name);
      parts.push_back(footprint(block.operands[i], block.members[i], Packing::Rows));
      stated.push_back(member != nullptr ? member->offset : std::nullopt);
      if (stated[i]) end = std::max(end, roundedUp(*stated[i] + parts[i].size, kRowBytes));
    }
    const bool anyStated = end != 0;
    bool differs = false;
    std::vector<uint32_t> offsets;
    for (uint32_t i = 0; i < parts.size(); ++i) {
      offsets.push_back(stated[i].value_or(place(end, parts[i], Packing::Rows)));
      if (!stated[i]) end = offsets[i] + parts[i].size;
      if (anyStated) *block.members[i].offset = offsets[i];
      differs |= parts[i].differs || *block.members[i].offset != offsets[i];
    }
    declarations.offsets[block.name] = std::move(offsets);
    return differs;
  }

  std::unordered_map<uint32_t, PackedType> types_;  ///< also has the names of variables
  std::unordered_map<uint32_t, uint32_t> constants_;
  std::vector<std::pair<uint32_t, uint32_t>> buffers_;  ///< each variable with its block
};

}  // namespace

std::vector<std::string> applyOffsets(Words& words, Declarations& declarations) {
  return Packer(words).apply(declarations);
}

Words withDirect3dStrides(Words words) {
  Packer packer(words);
  Words head(words.begin(), words.begin() + kHeaderWords);
  Words code;
  std::unordered_map<uint32_t, Operands> constants;
  std::pair<uint32_t, uint32_t> strides;
  int storesLeft = 0;
  forEachInstruction(words, [&](spv::Op opcode, std::span<uint32_t> operands) {
    if (opcode == spv::OpConstant) constants[operands[1]] = operands;
    if (opcode == spv::OpArrayLength) {
      strides = packer.stridesOf(operands[2]);
      storesLeft = strides.first != strides.second ? 2 : 0;
    }
    if (opcode == spv::OpStore && storesLeft > 0 && --storesLeft == 0 && constants.contains(operands[1]) &&
        constants[operands[1]][2] == strides.first) {
      const uint32_t type = constants[operands[1]][0];
      operands[1] = head[kBoundWord]++;
      append(head, spv::OpConstant, {type, operands[1], strides.second});
    }
    append(code.empty() && opcode != spv::OpFunction ? head : code, opcode, operands);
  });
  head.insert(head.end(), code.begin(), code.end());
  return head;
}

}  // namespace renderscale::translate
