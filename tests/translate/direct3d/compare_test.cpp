// Gives original and translated HLSL to a compiler that shares no code with glslang, and compares what it makes of
// them. .ci/direct3d sets RENDERSCALE_HLSL_COMPILER, and runs this in a scratch folder.
#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

#include "support/golden.hpp"
#include "translate/conversions.hpp"
#include "translate/hlsl_expressions.hpp"

namespace renderscale::test {
namespace {

namespace fs = std::filesystem;

// Where vkd3d_compile.cpp puts the first register of each kind.
constexpr uint32_t kFirstTexture = 0;
constexpr uint32_t kFirstCbuffer = 32;
constexpr uint32_t kFirstSampler = 48;

struct Compiled {
  std::string source;
  std::string bytecode{};  ///< empty on an error
  Words spirv{};
  std::string log{};
};

/// All at once, because Wine is slow to start. The keys are file names.
void compileAll(std::map<std::string, Compiled>& shaders) {
  const char* const compiler = std::getenv("RENDERSCALE_HLSL_COMPILER");
  ASSERT_NE(compiler, nullptr);
  {
    std::ofstream list("files");
    for (const auto& [name, shader] : shaders) {
      std::ofstream(name, std::ios::binary) << shader.source;
      list << name << '\n';
    }
  }
  ASSERT_EQ(std::system(("xargs -s 30000 " + std::string(compiler) + " <files").c_str()), 0);  // Windows' limit
  for (auto& [name, shader] : shaders) {
    shader.log = readFile(name + ".log");
    if (fs::exists(name + ".dxbc")) shader.bytecode = readFile(name + ".dxbc");
    if (fs::exists(name + ".spv")) shader.spirv = fromBytes<uint32_t>(toBytes(readFile(name + ".spv")));
  }
}

Translation forDirect3d11(const std::string& source, TranslateOptions how) {
  how.output.shaderModel = 50;
  return translated(source, how);
}

/// One part of Direct3D's bytecode. It refers to its own pieces by their offsets.
class Chunk {
public:
  Chunk(const std::string& bytecode, std::string_view tag) : bytes_(bytecode) {
    constexpr uint32_t kCount = 28;
    for (uint32_t i = 0; i < word(kCount); ++i) {
      const uint32_t at = word(kCount + 4 + 4 * i);
      if (bytes_.substr(at, 4) != tag) continue;
      bytes_ = bytes_.substr(at + 8, word(at + 4));
      return;
    }
    throw std::runtime_error("no chunk " + std::string(tag));
  }

  [[nodiscard]] uint32_t word(uint32_t at) const { return fromBytes<uint32_t>(toBytes(bytes_.substr(at, 4))).at(0); }
  [[nodiscard]] const char* text(uint32_t at) const { return &bytes_.at(word(at)); }

private:
  std::string bytes_;
};

/// A line for each input and output, with its register, and one for each resource and each member of a cbuffer.
std::string interfaceOf(const std::string& bytecode) {
  std::ostringstream out;
  for (const char* tag : {"ISGN", "OSGN"}) {
    const Chunk signature(bytecode, tag);
    for (uint32_t i = 0, at = 8; i < signature.word(0); ++i, at += 24)
      out << tag << ' ' << signature.text(at) << signature.word(at + 4) << " system value " << signature.word(at + 8)
          << " type " << signature.word(at + 12) << " register " << signature.word(at + 16) << " mask "
          << (signature.word(at + 20) & 0xFF) << '\n';
  }
  const Chunk resources(bytecode, "RDEF");
  const auto isTable = [&](uint32_t name) { return resources.text(name) == std::string("RenderScaleTable"); };
  std::set<std::string> lines;  // in no order, which no host relies on
  for (uint32_t i = 0, at = resources.word(12); i < resources.word(8); ++i, at += 32) {
    if (!isTable(at))
      lines.insert(resources.text(at) + (" kind " + std::to_string(resources.word(at + 4))) + " register " +
                   std::to_string(resources.word(at + 20)));
  }
  for (uint32_t i = 0, at = resources.word(4); i < resources.word(0); ++i, at += 24) {
    for (uint32_t j = 0, member = resources.word(at + 8); j < resources.word(at + 4) && !isTable(at); ++j, member += 40)
      lines.insert(resources.text(at) + ('.' + std::string(resources.text(member))) + " at " +
                   std::to_string(resources.word(member + 4)) + " size " + std::to_string(resources.word(member + 8)) +
                   " type " + std::to_string(resources.word(resources.word(member + 16))) +
                   (resources.word(member + 20) != 0 ? " with a default" : ""));
  }
  for (const std::string& line : lines) out << line << '\n';
  return out.str();
}

/// Four registers of each kind, each with other values.
std::vector<Descriptor> randomResources() {
  std::mt19937 random(1);
  const auto floats = [&](size_t count) {
    std::vector<float> values(count);
    for (float& value : values) value = std::uniform_real_distribution(-2.0F, 2.0F)(random);
    return toBytes(values);
  };
  std::vector<Descriptor> all;
  for (uint32_t i = 0; i < 4; ++i) {
    const Image image(testDevice(), {.native = {4, 4}});
    image.write(floats(64));
    all.push_back(separateImage(kFirstTexture + i, {image}));
    all.push_back(uniformBuffer(kFirstCbuffer + i, Buffer(testDevice(), floats(1024))));
    all.push_back(separateSampler(kFirstSampler + i, makeSampler(testDevice())));
  }
  return all;
}

TEST(OtherCompiler, GivesExpressionsTheSameValues) {
  std::map<std::string, Compiled> shaders;
  const auto fileName = [](size_t index, const char* kind) { return std::to_string(index) + kind + ".frag.hlsl"; };
  for (size_t i = 0; i < std::size(kExpressions); ++i) {
    const std::string source = shaderOf(kExpressions[i], Inputs::Uniform);
    shaders[fileName(i, "-original")] = {source};
    shaders[fileName(i, "-translated")] = {forDirect3d11(source, rewriting("a.frag.hlsl", Language::Hlsl)).bytes};
  }
  ASSERT_NO_FATAL_FAILURE(compileAll(shaders));

  const std::vector<Descriptor> inputs{uniformBuffer(kFirstCbuffer, expressionInputs())};
  size_t compared = 0;
  for (size_t i = 0; i < std::size(kExpressions); ++i) {
    const Compiled& original = shaders[fileName(i, "-original")];
    if (original.spirv.empty()) {
      std::cout << "The other compiler can't take " << kExpressions[i].text << '\n';
      continue;
    }
    for (const Compiled& shader : {original, shaders[fileName(i, "-translated")]}) {
      EXPECT_FALSE(shader.spirv.empty()) << shader.log << shader.source;
      if (shader.spirv.empty()) continue;
      EXPECT_THAT(colorOf(shader.spirv, inputs), isColor(kExpressions[i].value)) << shader.source;
    }
    ++compared;
  }
  std::cout << compared << " of " << std::size(kExpressions) << " expressions were compared.\n";
  EXPECT_GT(compared, std::size(kExpressions) * 3 / 4);
}

/// RENDERSCALE_HLSL_FOLDER may name other shaders than the project's.
TEST(OtherCompiler, FindsTheSameInterfacesAndColors) {
  const char* const other = std::getenv("RENDERSCALE_HLSL_FOLDER");
  std::map<std::string, Compiled> shaders;
  std::vector<std::string> names;
  for (const auto& file :
       fs::directory_iterator(other != nullptr ? other : PROJECT_FOLDER "/tests/translate/direct3d")) {
    if (file.path().extension() != ".hlsl") continue;
    const std::string name = file.path().filename().string();
    const std::string source = readFile(file.path());
    try {
      shaders["translated-" + name] = {forDirect3d11(source, rewriting(name, Language::Hlsl)).bytes};
      shaders["patched-" + name] = {forDirect3d11(source, conversion(name, Language::Hlsl)).bytes};
      shaders[name] = {source};
      names.push_back(name);
    } catch (const TranslateError& error) {
      ADD_FAILURE() << error.what();
    }
  }
  ASSERT_FALSE(names.empty());
  ASSERT_NO_FATAL_FAILURE(compileAll(shaders));

  const std::vector<Descriptor> resources = randomResources();
  for (const std::string& name : names) {
    SCOPED_TRACE(name);
    const Compiled& original = shaders[name];
    const Compiled& translation = shaders["translated-" + name];
    for (const Compiled& shader : {original, translation, shaders["patched-" + name]}) {
      EXPECT_FALSE(shader.bytecode.empty()) << shader.log;
      if (shader.bytecode.empty()) break;
      EXPECT_EQ(interfaceOf(shader.bytecode), interfaceOf(original.bytecode));
    }
    // A shader is drawn if the tests' triangle gives it all its inputs.
    if (!name.starts_with("drawn_") || original.spirv.empty() || translation.spirv.empty()) continue;
    EXPECT_NO_THROW(
        EXPECT_THAT(colorOf(translation.spirv, resources),
                    testing::Pointwise(testing::NanSensitiveFloatNear(1e-3F), colorOf(original.spirv, resources))));
  }
}

}  // namespace
}  // namespace renderscale::test
