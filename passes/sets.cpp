#include <renderscale/sets.hpp>

#include <spirv/unified1/spirv.hpp11>

namespace renderscale {

bool moveSetFirst(std::span<uint32_t> words, uint32_t set) {
  constexpr size_t kFirstInstruction = 5;
  if (words.size() < kFirstInstruction || words[0] != spv::MagicNumber) return false;
  const auto lengthAt = [&](size_t at) { return words[at] >> spv::WordCountShift; };
  for (size_t at = kFirstInstruction; at < words.size(); at += lengthAt(at)) {
    if (lengthAt(at) == 0 || lengthAt(at) > words.size() - at) return false;
  }
  for (size_t at = kFirstInstruction; at < words.size(); at += lengthAt(at)) {
    const bool namesSet = spv::Op{words[at] & spv::OpCodeMask} == spv::Op::OpDecorate && lengthAt(at) == 4 &&
                          spv::Decoration{words[at + 2]} == spv::Decoration::DescriptorSet;
    if (namesSet && words[at + 3] <= set) words[at + 3] = words[at + 3] == set ? 0 : words[at + 3] + 1;
  }
  return true;
}

}  // namespace renderscale
