// Modules that use extensions. Those that the oldest assembler lacks are written as raw words, after an OpNop that ends
// the instruction before.
#include <gtest/gtest.h>

#include "patch/modules.hpp"

namespace renderscale::test {
namespace {

TEST(Write, ThroughTheSecondResultOfAFunctionIsSeen) {
  const std::string buffer = "layout(binding = 11) buffer Parts { float whole[4]; };";
  EXPECT_EQ(patch(fragment({"color.x = modf(uv.x, whole[p.x]);", buffer}).words).report.reason, Reason::BufferWrite);
  EXPECT_TRUE(patch(fragment({"color.x = modf(uv.x, color.y) + whole[p.x];", buffer}).words).report.scalable());
}

TEST(Write, ToAResourceOfAnUnknownTypeIsSeen) {
  Assembly module = Assembly::copy();
  // OpTypeTensorARM and OpTensorWriteARM.
  module.declare(R"(OpNop !0x00031043 %Tensor %float
                    %TensorPointer = OpTypePointer UniformConstant %Tensor
                    %tensors = OpVariable %TensorPointer UniformConstant)");
  module.insertBefore("%texel =", "%tensor = OpLoad %Tensor %tensors");
  EXPECT_TRUE(patchUnchecked(module.words()).report.scalable());
  module.insertBefore("%texel =", "OpNop !0x00041045 %tensor %p %pixel");
  EXPECT_EQ(patchUnchecked(module.words()).report.reason, Reason::UnknownInstruction);
}

TEST(Write, ByAnAtomicOnAnImageThatNoVariableDeclaresIsSeen) {
  Assembly module = Assembly::copy();
  module.declare("%TexelPointer = OpTypePointer Image %int");
  module.insertBefore("%texel =", R"(OpNop !0x0004EA63 %TexelPointer %pointer %p
                                     %before = OpAtomicIAdd %int %pointer %one %zero %one)");
  EXPECT_EQ(patchUnchecked(module.words()).report.reason, Reason::UnknownImage);
}

/// With OpTypeUntypedPointerKHR and OpUntypedVariableKHR.
Assembly withUntypedVariable(const std::string& storageClass) {
  Assembly module = Assembly::copy();
  module.declare("%Block = OpTypeStruct %vec4 OpNop !0x00031141 %Untyped " + storageClass +
                 " OpNop !0x00051142 %Untyped %untyped " + storageClass + " %Block");
  return module;
}

TEST(UntypedVariable, KeepsItsBinding) {
  Assembly module = withUntypedVariable("!2");
  module.insertBefore("OpDecorate", "OpDecorate %untyped DescriptorSet 3 OpDecorate %untyped Binding 4");
  EXPECT_EQ(patchUnchecked(module.words()).report.table.value_or(Table()).binding, 5U);
  EXPECT_EQ(refusal(module.words(), {.table = TableAtBinding{{3, 4}}}).code, ErrorCode::BadOptions);
}

TEST(UntypedVariable, OfPushConstantsGetsNoSecondBlock) {
  EXPECT_EQ(refusal(withUntypedVariable("!9").words(), {.table = TableInPushConstants{16}}).code,
            ErrorCode::BadOptions);
}

TEST(ArrayOfVariableLength, StaysTheLastBindingOfItsSet) {
  const auto tableBeside = [](const std::string& binding) {
    const std::string heap = "#extension GL_EXT_nonuniform_qualifier : require\nlayout(set = 3, binding = " + binding +
                             ", rgba8) uniform writeonly image2D heap[];";
    const Table table =
        patch(kernel({"imageStore(heap[one], p, vec4(1));", heap}).words).report.table.value_or(Table());
    return Binding{table.set, table.binding};
  };
  EXPECT_EQ(tableBeside("0"), (Binding{4, 5}));
  EXPECT_EQ(tableBeside("9"), (Binding{3, 5}));
}

TEST(ReplicatedConstant, MayBeAnOffset) {
  Assembly module = Assembly::copy();
  module.declare("OpNop !0x0004116D %ivec2 %offset %one");  // OpConstantCompositeReplicateEXT
  module.insertBefore("%texel =", "%near = OpImageSampleImplicitLod %vec4 %sampled %xy ConstOffset %offset");
  module.replace("Lod %zero", "Lod|ConstOffset %zero %offset");
  EXPECT_TRUE(patchUnchecked(module.words()).report.features.hasAll({Feature::SampleOffset, Feature::TexelFetch}));
}

TEST(TileImage, IsReadLikeAnInputAttachment) {
  Assembly module = Assembly::copy();
  module.declare(R"(%Tile = OpTypeImage %float !4173 0 0 0 2 0
                    %TilePointer = OpTypePointer !4172 %Tile
                    %tiles = OpVariable %TilePointer !4172)");
  // OpColorAttachmentReadEXT.
  module.insertBefore("%texel =", "%tile = OpLoad %Tile %tiles OpNop !0x00041040 %vec4 %before %tile");
  EXPECT_EQ(patchUnchecked(module.words()).report, patch(Assembly::copy().words()).report);
}

TEST(GatherAtALevel, SpreadsByThatLevelsScale) {
  const Code code{"color = textureGatherLodOffsetAMD(source, uv, 2.0, ivec2(1, 0));",
                  "#extension GL_AMD_texture_gather_bias_lod : require"};
  EXPECT_NE(disassemble(patch(fragment(code).words).words).find("rs_levelScale"), std::string::npos);
}

}  // namespace
}  // namespace renderscale::test
