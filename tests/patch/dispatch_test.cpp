// What a kernel sees under each dispatch, and why some stay native.
#include "patch/scene.hpp"

namespace renderscale::test {
namespace {

/// A barrier is the least that makes a kernel replicated.
void underBothDispatches(const Code& code, const std::function<void(const Shader&)>& test) {
  for (const auto& [prefix, dispatch] : {std::pair{"", Dispatch::Scaled}, {"barrier();", Dispatch::Replicated}}) {
    SCOPED_TRACE(name(dispatch));
    const Shader tested = shader(Stage::Compute, {prefix + code.body, code.declarations});
    EXPECT_EQ(patch(tested.words).report.dispatch, dispatch);
    test(tested);
  }
}

float whole(double x) { return static_cast<float>(std::floor(x)); }

TEST(Dispatch, ShowsNativeGlobalIdsAndGroupCounts) {
  underBothDispatches({"color = vec4(gl_GlobalInvocationID.xy, gl_NumWorkGroups.xy);"}, [](const Shader& tested) {
    expectPixels(tested, [](Point at, const Texel& texel) { return texel == Texel{whole(at.x), whole(at.y), 4, 3}; });
  });
}

float inGroup(double x) { return whole(std::fmod(x, 8)); }

TEST(Dispatch, ShowsNativeGroupAndLocalIds) {
  underBothDispatches({"color = vec4(gl_WorkGroupID.xy, gl_LocalInvocationID.xy);"}, [](const Shader& tested) {
    expectPixels(tested, [](Point at, const Texel& texel) {
      return texel == Texel{whole(at.x / 8), whole(at.y / 8), inGroup(at.x), inGroup(at.y)};
    });
  });
}

TEST(Dispatch, ShowsTheNativeLocalIndex) {
  expectPixels(shader(Stage::Compute, {"color = vec4(gl_LocalInvocationIndex);"}),
               [](Point at, const Texel& texel) { return texel[0] == inGroup(at.x) + 8 * inGroup(at.y); });
}

TEST(Dispatch, KeepsHostDetailWhereIdsFeedSampling) {
  const Code codes[] = {
      {"color = textureLod(source, (vec2(p) + 0.5) / sourceSize, 0);"},
      {"color = textureLod(source, fma(vec2(p), 1 / sourceSize, 0.5 / sourceSize), 0);"},
      {"color = textureLod(source, (vec2(gl_WorkGroupID.xy) * 8 + gl_LocalInvocationID.xy + 0.5) / sourceSize, 0);"},
      {R"(uint i = gl_LocalInvocationID.y * 8 + gl_LocalInvocationID.x;
                            float x = float(gl_WorkGroupID.x * 8 + (i & 7)), y = float(gl_WorkGroupID.y * 8 + (i >> 3));
                            color = textureLod(source, (vec2(x, y) + 0.5) / sourceSize, 0);)"},
      {"color = read(vec2(gl_GlobalInvocationID.xy) + 0.5);",
       "vec4 read(vec2 texel) { return textureLod(source, texel / textureSize(source, 0), 0); }"}};
  for (const Code& code : codes) {
    SCOPED_TRACE(code.body);
    underBothDispatches(code, [](const Shader& tested) { expectReads(tested, same); });
  }
}

TEST(Dispatch, HalvesAnIdThatWasBuiltFromAnIndex) {
  const Code code{R"(
    ivec2 q = ivec2(gl_WorkGroupID.xy * 8 + uvec2(gl_LocalInvocationIndex % 8, gl_LocalInvocationIndex / 8));
    color = texelFetch(source, q / 2, 0);)"};
  expectReads(shader(Stage::Compute, code), [](Point at) { return Point{at.x / 2, at.y / 2}; });
}

TEST(Dispatch, KeepsAFloatIdWholeForItsOtherUses) {
  const Code code{"vec2 id = vec2(p); color = vec4(textureLod(source, (id + 0.5) / sourceSize, 0).xy, id);"};
  underBothDispatches(code, [](const Shader& tested) {
    const Scene scene({3});
    scene.run(tested);
    EXPECT_TRUE(everyPixel(scene.target, [](Point at, const Texel& texel) {
      return texel == Texel{whole(3 * at.x), whole(3 * at.y), whole(at.x), whole(at.y)};
    }));
  });
}

TEST(Dispatch, UpdatesAnImageInPlace) {
  for (const std::string first : {"", "p = p ^ 1;", "counters[0] = 1;"}) {
    SCOPED_TRACE(first);
    expectPixels(shader(Stage::Compute, {first + "color = imageLoad(target, p) + 3;"}), equalTo({2, 2, 2, 2}));
  }
}

TEST(Dispatch, OverPartOfAnImageLeavesTheRestAlone) {
  underBothDispatches({"color = vec4(1);"}, [](const Shader& tested) {
    atEveryScale({}, [&](Scene& scene) {
      Pass pass = scene.pass(tested);
      pass.groups = {3, 1, 1};
      runPatched(pass);
      EXPECT_TRUE(everyPixel(
          scene.target, [](Point at, const Texel& texel) { return (texel != kUntouched) == (at.x < 24 && at.y < 8); }));
    });
  });
}

TEST(Dispatch, KeepsGroupsInZAndLayersAsTheyAre) {
  const Shader tested =
      kernel({"imageStore(layers, ivec3(gl_GlobalInvocationID), texelFetch(layered, ivec3(gl_GlobalInvocationID), 0));",
              "layout(binding = 11, rgba32f) uniform image2DArray layers;"});
  for (const double scale : {0.75, 1.5, 2.0}) {
    Scene scene({scale}, {.source = {32, 24}});
    const Image layers = blankImage(scene.layered.info());
    scene.descriptors.push_back(storageImage(FirstFreeBinding, {layers}));
    Pass pass = scene.pass(tested);
    pass.groups[2] = 3;
    EXPECT_EQ(runPatched(pass).dispatch, Dispatch::Scaled);
    for (const uint32_t layer : {0U, 1U, 2U}) {
      EXPECT_TRUE(layers.read(sizeof(Texel), {0, layer}) == scene.layered.read(sizeof(Texel), {0, layer})) << scale;
    }
  }
}

TEST(Dispatch, WorksWithAnyGroupSizeHoweverItIsDeclared) {
  const std::string copy = R"(p = ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy + gl_LocalInvocationID.xy);
                              imageStore(target, p, texelFetch(source, p, 0));)";
  for (const std::string specialized : {"", ", local_size_x_id = 0, local_size_y_id = 1"}) {
    for (const std::string prefix : {"", "barrier();"}) {
      for (const uint32_t version : {0U, 6U}) {
        const Scene scene({2});
        Pass pass = scene.pass(
            kernel({prefix + copy}, {.minorVersion = version}, "local_size_x = 16, local_size_y = 2" + specialized));
        pass.groups = {2, 12, 1};
        runPatched(pass);
        EXPECT_TRUE(everyPixel(scene.target, reading(scene.source, same))) << specialized << prefix << version;
      }
    }
  }
}

TEST(Dispatch, WorksWithTheTableAnywhere) {
  underBothDispatches({"color = texelFetch(source, p + one, 0);"}, [](const Shader& tested) {
    expectReads(tested, shifted(1, 1), {}, {.table = TableInPushConstants{16}});
    expectReads(tested, shifted(1, 1), {}, {.table = TableInBuffer{{0, Parameters}, 64}});
  });
}

struct NativeCase {
  const char* name;
  const char* body;
  Reason reason;
  Flags<Feature> disabled{};

  friend void PrintTo(const NativeCase& self, std::ostream* out) { *out << self.body; }
};

const NativeCase kNativeKernels[] = {
    {"BufferUpdate", "counters[p.y * 32 + p.x] += 1;", Reason::BufferUpdate},
    {"BufferUpdateInAHelper", "increment(p.y * 32 + p.x);", Reason::BufferUpdate},
    {"BufferUpdateByAlias", "counters[p.y * 32 + p.x] = aliases[p.y * 32 + p.x] + 1;", Reason::BufferUpdate},
    {"UsedAtomicResult", "if (atomicAdd(counters[0], 1) == 1000000) return;", Reason::Atomics},
    {"ImageAtomics", "if (one == 0) imageAtomicAdd(integers, p, 1);", Reason::ImageAtomics},
    {"ImageUpdateByAGroup", "barrier(); if (imageLoad(target, p).x > 0) return;", Reason::ImageUpdate},
    {"DispatchSwitchedOff", "", Reason::SwitchedOff, Feature::Dispatch},
    {"StoresSwitchedOff", "", Reason::SwitchedOff, Feature::ImageStore},
};

TEST(Kernel, ThatMovesTexelsInPlaceStaysNativeThoughOnePieceOfCodeGivesAllPlaces) {
  const std::string helpers = R"(
    ivec2 last; vec4 carried;
    ivec2 place(ivec2 at, int which) { return last = 2 * at + which; }
    void go(ivec2 at, int which) { place(at, which); }
    void exchange(ivec2 at) { vec4 old = imageLoad(target, at); imageStore(target, at, carried); carried = old; })";
  const std::string swap =
      "vec4 first = imageLoad(target, a); imageStore(target, a, imageLoad(target, b));"
      "imageStore(target, b, first);";
  const auto dispatchOf = [&](const std::string& body, Build build) {
    return patch(kernel({body, helpers}, {build}).words).report.dispatch;
  };
  for (const Build build : kBuilds) {
    for (const std::string& body : {"ivec2 a = place(p, 0), b = place(p, 1);" + swap,
                                    "go(p, 0); ivec2 a = last; go(p, 1); ivec2 b = last;" + swap,
                                    std::string("for (int i = 0; i <= one; ++i) exchange(place(p, i));")}) {
      EXPECT_EQ(dispatchOf(body, build), Dispatch::Native) << body << name(build);
    }
    EXPECT_EQ(dispatchOf("go(p, 1); exchange(last);", build), Dispatch::Replicated) << name(build);
  }
}

class NativeKernel : public testing::TestWithParam<NativeCase> {};

TEST_P(NativeKernel, RunsAsTheOriginalAndStillReadsScaledTextures) {
  const Shader tested = shader(Stage::Compute, {std::string(GetParam().body) + "color = texelFetch(source, p, 0);", R"(
    layout(binding = 9) buffer Aliases { uint aliases[]; };
    layout(binding = 11, r32ui) uniform uimage2D integers;
    void increment(int i) { counters[i] = counters[i] + 1; })"});
  const Descriptor integers =
      storageImage(FirstFreeBinding, {Image(testDevice(), {.native = {32, 24}, .format = VK_FORMAT_R32_UINT})});
  Scene original({1});
  original.descriptors.push_back(integers);
  original.runUnpatched(tested);
  Scene scene({1, 3});
  scene.descriptors.push_back(integers);

  const Report report = scene.run(tested, {.disabled = GetParam().disabled});
  EXPECT_EQ(report.dispatch, Dispatch::Native);
  EXPECT_EQ(report.dispatchReason, GetParam().reason);
  EXPECT_TRUE(texture(report, Source).scalable());
  if (GetParam().disabled.empty()) {
    EXPECT_EQ(texture(report, Target).reason, Reason::NativePass);
  }
  EXPECT_TRUE(everyPixel(scene.target, reading(scene.source, same)));
  EXPECT_TRUE(scene.counters.read() == original.counters.read());
}

INSTANTIATE_TEST_SUITE_P(Reasons, NativeKernel, testing::ValuesIn(kNativeKernels), kCaseName);

void expectNative(const Words& words, Reason reason) {
  const Report report = patch(words).report;
  EXPECT_EQ(report.dispatch, Dispatch::Native);
  EXPECT_EQ(report.dispatchReason, reason);
}

TEST(Dispatch, IsNativeWithoutAnImageStore) {
  const Shader tested = kernel({"counters[p.y * 32 + p.x] = uint(texelFetch(source, p, 0).x);"});
  expectNative(tested.words, Reason::NoImageStore);
  const Scene scene({3});
  scene.run(tested);
  const Words columns = fromBytes<uint32_t>(scene.counters.read());
  for (uint32_t i = 0; i < columns.size(); ++i) ASSERT_EQ(columns[i], i % 32 * 3 + 1) << "the centre of the texel";
}

TEST(Dispatch, IsNativeWhenAVolumeIsWrittenToo) {
  const Code code{"imageStore(volume, p.xyx, vec4(1));", "layout(binding = 11, rgba8) uniform image3D volume;"};
  expectNative(shader(Stage::Compute, code).words, Reason::NativeImage);
}

TEST(Dispatch, IsNativeWhenABufferIsUpdatedThroughItsAddress) {
  const Code code{"pointer.value += 1;", R"(#extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer Pointer { uint value; };
    layout(push_constant) uniform Push { Pointer pointer; };)"};
  expectNative(shader(Stage::Compute, code, {.minorVersion = 5}).words, Reason::BufferWrite);
}

TEST(Dispatch, IsNativeWhenABufferReachesAnUnknownInstruction) {
  Assembly module(disassemble(
      shader(Stage::Compute, {"color = data.value;", "layout(binding = 11) buffer Data { vec4 value; } data;"}).words));
  module.insertBefore("OpImageWrite", "OpNop !0x0002EA63 %data");
  EXPECT_EQ(patchUnchecked(module.words()).report.dispatchReason, Reason::UnknownInstruction);
}

TEST(Dispatch, IsNativeWhenItsTargetIsExempt) {
  const Report report =
      patch(shader(Stage::Compute, {"color = vec4(1);"}).words, {.exemptBindings = {{0, Target}}}).report;
  EXPECT_EQ(report.dispatch, Dispatch::Native);
  EXPECT_FALSE(report.changed);
}

TEST(Dispatch, ServesAModuleOfSeveralKernels) {
  Assembly module(disassemble(shader(Stage::Compute, {"color = vec4(1);"}).words));
  module.insertBefore("OpExecutionMode", R"(OpEntryPoint GLCompute %idle "idle"
                                            OpExecutionMode %idle LocalSize 1 1 1)");
  module.declare("%idle = OpFunction %void None %3\n %idleStart = OpLabel\n OpReturn\n OpFunctionEnd");
  EXPECT_EQ(patch(module.words()).report.dispatchReason, Reason::SeveralEntryPoints);
  expectPixels({Stage::Compute, module.words()}, equalTo({1, 1, 1, 1}));
}

TEST(Dispatch, IsNotMadeNativeByAtomicsOnSharedMemory) {
  const Code code{
      "total = 0; barrier(); uint before = atomicAdd(total, 1); barrier(); color = vec4(total + before / 64);",
      "shared uint total;"};
  expectPixels(shader(Stage::Compute, code), equalTo({64, 64, 64, 64}));
}

}  // namespace
}  // namespace renderscale::test
