// Scale tables of every kind, and the dispatches that go by them.
#include <set>
#include <thread>

#include "faulty_loader.hpp"
#include "pictures.hpp"
#include "support/pass.hpp"
#include "support/scaling/table_pipeline.hpp"

namespace renderscale::test {
namespace {

const std::array kTableKinds{Options{}, Options{.table = TableAtBinding{{1, 7}}},
                             Options{.table = TableInPushConstants{32}},
                             Options{.slots = {{{0, 0}, 5000}}}};  // too long for a uniform buffer

constexpr const char* kImages = R"(
  layout(binding = 0) uniform sampler2D sources[2];
  layout(binding = 1, rgba8) uniform readonly image2D stored;)";

TEST(Tables, OneSlotServesScaledAndNativeImagesInTurn) {
  for (const Options& options : kTableKinds) {
    Host host(2);
    const Program& mix = host.program(
        {.fragment = painting(
             "vec4(texelFetch(sources[0], p, 0).r, texelFetch(sources[1], p, 0).g, imageLoad(stored, p).ba)", kImages),
         .options = options});
    const TextureId scaled = noisyTarget(host, kEven);
    const TextureId native = host.texture(kEven);
    host.upload(native, noise(kEven));
    std::vector<TextureId> outputs;
    for (const std::vector<TextureId>& inputs : {std::vector{scaled, scaled, scaled},
                                                 {native, scaled, native},
                                                 {scaled, scaled, scaled},
                                                 {scaled, native, scaled}}) {
      outputs.push_back(host.texture(kEven));
      host.draw(mix, {.color = outputs.back(), .textures = inputs});
    }
    for (const TextureId output : outputs) EXPECT_TRUE(same(host.hostTexels(output), host.hostTexels(scaled)));
  }
}

TEST(Tables, EachStageGetsItsOwn) {
  Host host(2);
  const Program& program = host.program(
      {.fragment = painting("vec4(textureSize(second, 0), size) / 255",
                            "layout(binding = 1) uniform sampler2D second; layout(location = 0) flat in ivec2 size;"),
       .vertex = kSource + std::string(R"(
        layout(location = 0) flat out ivec2 size;
        void main() {
          size = textureSize(source, 0);
          gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
        })")});
  const TextureId output = host.texture(kEven);
  host.draw(program, {.color = output, .textures = {noisyTarget(host, {0x33, 0x44}), noisyTarget(host, {0x55, 0x22})}});
  EXPECT_EQ(fromBytes<uint32_t>(host.hostTexels(output))[0], 0x44332255U);
}

TEST(Tables, TakeADescriptorOnlyFromTheStageThatReadsThem) {
  Host host(2);
  const Program& program = host.program({painting(kFineDetail)});
  const vulkan::TableSet tables = must(host.context.tableSet(program.shaders().last(1)));
  const VkDescriptorSetLayoutBinding all{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                         host.device.properties().limits.maxPerStageDescriptorUniformBuffers,
                                         VK_SHADER_STAGE_VERTEX_BIT};
  const auto guest = host.device.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                        {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1, &all});
  const std::array sets{guest.get(), tables.layout};
  const auto layout =
      host.device.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                         {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, sets.size(), sets.data()});
  EXPECT_NO_THROW(host.finish());

  const Report vertex{.table = Table{.set = 3, .binding = 4, .entries = 1, .stages = VK_SHADER_STAGE_VERTEX_BIT}};
  EXPECT_NE(must(host.context.tableSet(std::array{&vertex})).layout, tables.layout);
}

TEST(Tables, AreBoundOnlyWhenTheyChange) {
  Host host(2, {.loader = faultyLoader});
  const Program& program = host.program({painting(kFineDetail)});
  const TextureId a = noisyTarget(host, kEven);
  const TextureId b = noisyTarget(host, kOdd);
  const size_t before = faults.setsBound;
  std::set<uint64_t> revisions;
  for (const TextureId id : {a, a, a, b, b}) {
    host.draw(program, {id});
    revisions.insert(host.recorder.tablesRevision());
  }
  EXPECT_EQ(faults.setsBound - before, 2U);
  EXPECT_EQ(revisions.size(), 2U);
  host.endFrame();
  EXPECT_FALSE(revisions.contains(host.recorder.tablesRevision()));
  host.draw(program, {b});
  EXPECT_EQ(faults.setsBound - before, 3U) << "a new command buffer has none";
  host.finish();
}

TEST(Tables, AreRefusedJustPastTheirLongestBeforeAnyIsFilled) {
  Host host(2);
  const VkPhysicalDeviceLimits& limits = host.device.properties().limits;
  for (const auto& [kind, bytes] : {std::pair(TableKind::PushConstant, limits.maxPushConstantsSize),
                                    {TableKind::Uniform, std::min(limits.maxUniformBufferRange, 1U << 16)},
                                    {TableKind::Storage, 1U << 27}}) {
    Report shader{.table = Table{.kind = kind, .entries = bytes / 16}};
    const std::array<const Report*, 1> shaders{&shader};
    const auto layout = layoutForTables(host, shaders);
    EXPECT_TRUE(host.recorder.bindTables({layout.get()}, {.shaders = shaders}, {})) << name(kind);
    for (const uint32_t entries : {bytes / 16 + 1, (1U << 28) + 1, UINT32_MAX}) {
      shader.table->entries = entries;
      EXPECT_EQ(host.recorder.bindTables({layout.get()}, {.shaders = shaders}, {}).code, vulkan::kMisuse) << name(kind);
    }
    host.finish();
  }
}

TEST(Tables, CanGoInTheHostsOwnBufferOrDescriptor) {
  Host host(2);
  const Resolution doubled{kEven, kEven.scaled(2)};
  const Image target(host.device, {.native = {kEven.width, kEven.height}, .scale = 2, .format = VK_FORMAT_R32_SFLOAT});
  const Words words =
      compile(Stage::Fragment, "#version 450\n" + painting("gl_FragCoord.xxxx * factor",
                                                           "layout(binding = 0) uniform Guest { float factor; };"));
  Patcher patcher({.table = TableInBuffer{{0, 0}, 16}});
  const Result patched = patcher.patch(words);
  const std::array shaders{&patched->report};
  EXPECT_EQ(host.context.tableSet(shaders).error().code, vulkan::kMisuse);

  std::array<TableEntry, 2> uniforms{{{10}}};
  fillTable(std::span(uniforms).subspan(1), tableEntry(doubled), shaders, {}, {});
  const VkDescriptorBufferInfo first = must(host.recorder.writeTable(uniforms));
  const VkDescriptorBufferInfo second = must(host.recorder.writeTable(uniforms));
  EXPECT_GE(second.offset, first.offset + first.range);
  EXPECT_EQ(second.offset % host.device.properties().limits.minUniformBufferOffsetAlignment, 0U);
  run(host.device,
      {.shaders = {fullScreenTriangle(), {Stage::Fragment, {patched->words.begin(), patched->words.end()}}},
       .descriptors = {uniformBuffer(0, host.buffer(toBytes(uniforms)))},
       .target = target});
  EXPECT_EQ(fromBytes<float>(target.read(4))[1], 7.5F);
}

constexpr const char* kKernelStart = R"(
  layout(local_size_x = 8, local_size_y = 8) in;
  layout(binding = 0) uniform sampler2D source;
  layout(binding = 1, rgba8) uniform writeonly image2D target;
  void main() {
    const ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    vec4 texel = vec4(texelFetch(source, at, 0).rg, vec2(gl_NumWorkGroups.xy) / 255);)";

TEST(Dispatches, CoverTheSameNativeTexelsDirectlyAndIndirectly) {
  for (const Dispatch rule : {Dispatch::Scaled, Dispatch::Replicated}) {
    std::string kernel = kKernelStart;
    if (rule == Dispatch::Replicated) kernel += "barrier();";
    Host host(1);
    const Program& program = host.program({.compute = kernel + "imageStore(target, at, texel); }"});
    ASSERT_EQ(program.shaders()[0]->dispatch, rule);
    Bytes native;
    for (const Scale scale : {Scale(1), Scale(2), Scale(1.3F, 3), Scale(0.5)}) {
      must(host.textures.setScale(scale));
      for (const Launch launch : {Launch::Direct, Launch::Indirect}) {
        const TextureId output = noisyTarget(host, kOdd, 2);
        const Resolution target = host.dispatch(program, {noisyTarget(host, kOdd), output}, {5, 3}, launch);
        ASSERT_EQ(target.host, kOdd.scaled(scale));
        if (native.empty()) native = host.hostTexels(output);
        EXPECT_TRUE(same(host.hostTexels(output), enlarged(native, target))) << name(rule) << " at " << scale.x;
      }
    }
  }
}

TEST(Dispatches, LowerTheScaleUntilTheirGroupsFitTheDevice) {
  for (const Launch launch : {Launch::Direct, Launch::Indirect}) {
    Host host(2.5);
    const Program& program = host.program({.compute = R"(
      layout(binding = 0, rgba8) uniform writeonly image2D target;
      void main() {
        const int at = int(gl_NumWorkGroups.y - 1 - gl_GlobalInvocationID.y);
        if (at < 64 * 48) imageStore(target, ivec2(at % 64, at / 64), vec4(1));
      })"});
    const TextureId output = noisyTarget(host, kEven);
    const uint32_t groups = host.device.properties().limits.maxComputeWorkGroupCount[1] / 2;
    EXPECT_EQ(host.dispatch(program, {output}, {1, groups}, launch).scale(), Scale(2));
    EXPECT_EQ(host.state(output).cause, Cause::DeviceLimit);
    const Bytes texels = host.hostTexels(output);
    EXPECT_TRUE(same(texels, Bytes(texels.size(), std::byte{255})));
  }
}

TEST(Dispatches, AreRefusedEvenAtNativeScaleIfThePolicyHasNotHeardOfTheirGroups) {
  Host host(1);
  const Program& program = host.program({.compute = std::string(kKernelStart) + "imageStore(target, at, texel); }"});
  renderscale::Pass pass{.shaders = program.shaders()};
  const vulkan::BufferSlice arguments{host.buffer(toBytes(std::array{1U, 1U, 1U})).handle()};
  EXPECT_EQ(host.recorder.dispatch(program.layout(), pass, {}, {1, 1}).code, vulkan::kMisuse);
  EXPECT_EQ(host.recorder.dispatchIndirect(program.layout(), pass, {}, arguments, [] {}).code, vulkan::kMisuse);
  pass.groups = {5, 3};
  EXPECT_EQ(host.recorder.dispatch(program.layout(), pass, {}, {5, 4}).code, vulkan::kMisuse);
  EXPECT_EQ(host.recorder.dispatch(program.layout(), pass, {}, {6, 3}).code, vulkan::kMisuse);
}

TEST(Dispatches, MayHaveEmptyAttachmentSlots) {
  Host host(2);
  const Program& program = host.program({.compute = std::string(kKernelStart) + "imageStore(target, at, texel); }"});
  const std::array<Attachment, 2> slots{};
  const std::array bound{BoundTexture{host.texture(kOdd), 0, 0}, BoundTexture{host.texture(kOdd), 0, 1}};
  const renderscale::Pass pass{slots, program.shaders(), bound, {}, {1, 1}};
  const Decision& decision = *must(host.textures.prepare(host.recorder, pass));
  EXPECT_EQ(host.state(bound[1].texture).cause, Cause::NativeInputs) << "only a kernel gets this one";
  program.bind(host.commands(), host.descriptors(program, std::array{bound[0].texture, bound[1].texture}), {});
  EXPECT_TRUE(host.recorder.dispatch(program.layout(), pass, decision, {1, 1}));
  host.finish();
}

/// Each thread records many more tables than fit in one block of memory, over several frames in flight.
TEST(Tables, AreSafeWithSeveralThreadsAndFramesInFlight) {
  constexpr uint32_t kThreads = 3;
  constexpr uint32_t kFrames = 6;
  constexpr uint32_t kRows = 16;
  Host host(2, {.policy = kEverythingIsAPicture, .loader = faultyLoader});
  // Marks the texel that the table gives as the source's size.
  const Program& mark = host.program({.compute = kSource + std::string(R"(
      layout(binding = 1, r32ui) uniform uimage2D counts;
      void main() { imageAtomicAdd(counts, textureSize(source, 0) - 1, 1); })"),
                                      .options = {.slots = {{{0, 0}, 4000}}}});
  const std::array ids{noisyTarget(host, kEven), host.texture({kThreads * kFrames, kRows}, {VK_FORMAT_R32_UINT})};
  must(host.textures.clear(host.recorder, ids[1], {}));
  const std::array<BoundTexture, 2> bound{{{ids[0], 0, 0}, {ids[1], 0, 1}}};
  const renderscale::Pass pass{{}, mark.shaders(), bound};

  std::deque<vulkan::Recorder> recorders;
  std::vector<Owned<VkCommandPool>> pools;
  for (uint32_t i = 0; i < kThreads; ++i) {
    recorders.emplace_back(host.context);
    pools.push_back(host.device.commandPool());
  }
  int64_t objectsOnceWarm = 0;
  for (uint32_t frame = 0; frame < kFrames; ++frame) {
    host.endFrame();
    const VkDescriptorSet set = host.descriptors(mark, ids);
    std::array<VkCommandBuffer, kThreads> recorded{};
    const auto record = [&](uint32_t thread) {
      recorded[thread] = host.device.recordIn(pools[thread].get(), [&](VkCommandBuffer commands) {
        recorders[thread].begin(commands);
        mark.bind(commands, set, {});
        for (uint32_t row = 1; row <= kRows; ++row) {
          const Extent claimed{frame * kThreads + thread + 1, row};
          barrier(commands);
          must(recorders[thread].dispatch(mark.layout(), pass, {.textures = {{claimed, claimed.scaled(2)}, {}}}, {}));
        }
      });
    };
    std::vector<std::jthread> threads;
    for (uint32_t i = 0; i < kThreads; ++i) threads.emplace_back(record, i);
    threads.clear();
    const VkSubmitInfo info{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = kThreads, .pCommandBuffers = recorded.data()};
    check(vkQueueSubmit(host.device.queue(), 1, &info, VK_NULL_HANDLE));
    if (frame == kFrames - 3) objectsOnceWarm = faults.liveObjects;
  }
  EXPECT_EQ(faults.liveObjects, objectsOnceWarm) << "memory is reused";
  EXPECT_TRUE(same(host.hostTexels(ids[1]), toBytes(std::vector<uint32_t>(size_t{kThreads} * kFrames * kRows, 1))));
}

}  // namespace
}  // namespace renderscale::test
