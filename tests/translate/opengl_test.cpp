// Emitted GLSL and ESSL on a real OpenGL driver, bound only by what the translation reports.
#define GL_GLEXT_PROTOTYPES
#define EGL_NO_X11

#include <algorithm>
#include <cmath>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <gtest/gtest.h>

#include "translate/conversions.hpp"

namespace renderscale::test {
namespace {

constexpr int kWidth = 16;
constexpr int kHeight = 12;

/// Current for as long as it lives, and the owner of all objects made meanwhile.
class Context {
public:
  explicit Context(bool es) : display_(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr)) {
    const std::array<EGLint, 3> version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    if (!eglInitialize(display_, nullptr, nullptr) || !eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API))
      throw std::runtime_error("no EGL display");
    context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
    if (context_ == EGL_NO_CONTEXT || !eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_))
      throw std::runtime_error("no OpenGL context");
  }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
  }

private:
  EGLDisplay display_;
  EGLContext context_ = EGL_NO_CONTEXT;
};

/// Each fragment shader mirrors `source` from left to right. `tint` and `shade` are 1 only if they arrive by name.
struct OpenGlCase {
  const char* name;
  Environment environment;
  Language output;
  const char* vertex;
  const char* fragment;
  GLenum textureKind = GL_TEXTURE_2D;
};

/// The varyings' order is not the fragment shaders', so only names match them.
constexpr const char* kVertex330 = R"(#version 330 core
in vec2 corner;
out vec4 unused;
out float shade;
void main() { gl_Position = vec4(corner, 0, 1); gl_PointSize = 1.0; unused = vec4(0); shade = 1.0; })";

constexpr const char* kVertex300Es =
    "#version 300 es\nin vec2 corner;\nvoid main() { gl_Position = vec4(corner, 0, 1); }";

constexpr const char* kVulkanVertex = R"(#version 450
layout(location = 0) in vec2 corner;
void main() { gl_Position = vec4(corner, 0, 1); })";

constexpr const char* kVulkanFragment = R"(#version 450
layout(set = 1, binding = 2) uniform texture2D source;
layout(set = 0, binding = 0) uniform sampler nearest;
layout(location = 0) out vec4 color;
void main() { color = texelFetch(sampler2D(source, nearest), ivec2(15 - int(gl_FragCoord.x), gl_FragCoord.y), 0); })";

constexpr std::array kOpenGlCases{
    OpenGlCase{"core", Environment::OpenGl, Language::Glsl, kVertex330, R"(#version 330 core
uniform sampler2D source;
uniform vec4 tint;
in float shade;
out vec4 color;
void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  color = texelFetch(source, ivec2(textureSize(source, 0).x - 1 - pixel.x, pixel.y), 0) * tint * shade;
})"},
    OpenGlCase{"rectangle", Environment::OpenGl, Language::Glsl, kVertex330, R"(#version 330 core
uniform sampler2DRect source;
uniform vec4 tint;
in float shade;
out vec4 color;
void main() { color = texture(source, vec2(16.0 - gl_FragCoord.x, gl_FragCoord.y)) * tint * shade; })",
               GL_TEXTURE_RECTANGLE},
    OpenGlCase{"rectangle_fetch", Environment::OpenGl, Language::Glsl, kVertex330, R"(#version 330 core
uniform sampler2DRect source;
out vec4 color;
void main() { color = texelFetch(source, ivec2(textureSize(source).x - 1 - int(gl_FragCoord.x), gl_FragCoord.y)); })",
               GL_TEXTURE_RECTANGLE},
    OpenGlCase{"upper_left", Environment::OpenGl, Language::Glsl, kVertex330, R"(#version 330 core
layout(origin_upper_left) in vec4 gl_FragCoord;
uniform sampler2DRect source;
out vec4 color;
void main() { color = texture(source, vec2(16, 12) - gl_FragCoord.xy); })",
               GL_TEXTURE_RECTANGLE},
    OpenGlCase{"glsl130", Environment::OpenGl, Language::Glsl,
               "#version 130\nin vec2 corner;\nvoid main() { gl_Position = vec4(corner, 0, 1); }", R"(#version 130
uniform sampler2D source;
uniform vec4 tint;
void main() { gl_FragColor = texelFetch(source, ivec2(15 - int(gl_FragCoord.x), gl_FragCoord.y), 0) * tint; })"},
    OpenGlCase{"glsl120", Environment::OpenGl, Language::Glsl, "#version 120\nvoid main() { gl_Position = gl_Vertex; }",
               R"(#version 120
#extension GL_ARB_texture_rectangle : require
uniform sampler2DRect source;
uniform vec4 tint;
void main() { gl_FragColor = texture2DRect(source, vec2(16.0 - gl_FragCoord.x, gl_FragCoord.y)) * tint; })",
               GL_TEXTURE_RECTANGLE},
    OpenGlCase{"essl300", Environment::OpenGl, Language::Glsl, kVertex300Es, R"(#version 300 es
precision mediump float;
uniform sampler2D source;
uniform vec4 tint;
out vec4 color;
void main() { color = texelFetch(source, ivec2(15 - int(gl_FragCoord.x), gl_FragCoord.y), 0) * tint; })"},
    OpenGlCase{"essl300_offset", Environment::OpenGl, Language::Glsl, kVertex300Es, R"(#version 300 es
precision highp float;
uniform sampler2D source;
out vec4 color;
void main() { color = textureOffset(source, vec2(12.0 - gl_FragCoord.x, gl_FragCoord.y) / vec2(16, 12), ivec2(4, 0)); })"},
    OpenGlCase{"essl100", Environment::OpenGl, Language::Glsl,
               "#version 100\nattribute vec2 corner;\nvoid main() { gl_Position = vec4(corner, 0, 1); }",
               R"(#version 100
precision highp float;
uniform sampler2D source;
uniform vec4 tint;
void main() { gl_FragColor = texture2D(source, vec2(16.0 - gl_FragCoord.x, gl_FragCoord.y) / vec2(16, 12)) * tint; })"},
    OpenGlCase{"vulkan_to_glsl", Environment::Vulkan10, Language::OpenGlGlsl, kVulkanVertex, kVulkanFragment},
    OpenGlCase{"vulkan_to_essl", Environment::Vulkan10, Language::Essl, kVulkanVertex, kVulkanFragment},
};

GLuint useProgram(const Translation& vertex, const Translation& fragment) {
  const GLuint program = glCreateProgram();
  std::string log(4096, '\0');
  for (const auto& [kind, text] : {std::pair<GLenum, const char*>(GL_VERTEX_SHADER, vertex.bytes.c_str()),
                                   std::pair<GLenum, const char*>(GL_FRAGMENT_SHADER, fragment.bytes.c_str())}) {
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, static_cast<GLsizei>(log.size()), nullptr, log.data());
    if (compiled == GL_FALSE) throw std::runtime_error(log.c_str() + ('\n' + std::string(text)));
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  glGetProgramInfoLog(program, static_cast<GLsizei>(log.size()), nullptr, log.data());
  if (linked == GL_FALSE) throw std::runtime_error(log.c_str());
  glUseProgram(program);
  return program;
}

/// The target and the one texture have the same size and scale, so all entries are alike.
void bindTable(GLuint program, const Translation& shader, float scale, GLuint spareBinding) {
  if (!shader.report->table) return;
  const Resource& table = shader.target->table.value();
  const auto entries = static_cast<GLsizei>(shader.report->table->entries);
  const std::vector<std::array<float, 4>> values(shader.report->table->entries, {scale, scale, kWidth, kHeight});
  if (table.point == BindPoint::Uniform) {
    glUniform4fv(glGetUniformLocation(program, (table.name + ".renderScale").c_str()), entries, values[0].data());
    return;
  }
  if (!table.index) glUniformBlockBinding(program, glGetUniformBlockIndex(program, table.name.c_str()), spareBinding);
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBufferBase(GL_UNIFORM_BUFFER, table.index.value_or(spareBinding), buffer);
  glBufferData(GL_UNIFORM_BUFFER, entries * GLsizeiptr{sizeof(values[0])}, values.data(), GL_STATIC_DRAW);
}

using Pixels = std::vector<std::array<uint8_t, 4>>;

/// Each texel holds its own position.
Pixels positions(int width, int height) {
  Pixels pixels;
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x) pixels.push_back({static_cast<uint8_t>(x), static_cast<uint8_t>(y), 0, 255});
  return pixels;
}

/// From scale 1 up, a fetch keeps to the host texels that its native texel owns, which at 1.5 are now one and now two.
Pixels mirrored(Pixels pixels, float scale, bool byFetches) {
  const auto firstOwned = [&](int texel) { return static_cast<int>(std::ceil(texel * double{scale} - 0.5)); };
  for (auto& pixel : pixels) {
    const int texel = kWidth - 1 - static_cast<int>((pixel[0] + 0.5) / scale);
    const int exact = firstOwned(kWidth) - 1 - pixel[0];
    pixel[0] = static_cast<uint8_t>(
        byFetches && scale >= 1 ? std::clamp(exact, firstOwned(texel), firstOwned(texel + 1) - 1) : exact);
  }
  return pixels;
}

void bindSource(GLuint program, const Target& target, GLenum kind, int width, int height) {
  const auto source = std::ranges::find(target.resources, "source", &Resource::name);
  ASSERT_NE(source, target.resources.end());
  const GLuint unit = source->index.value_or(3);
  if (!source->index) glUniform1i(glGetUniformLocation(program, "source"), static_cast<GLint>(unit));
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(kind, texture);
  glTexImage2D(kind, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, positions(width, height).data());
  glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(kind, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

Pixels draw(int width, int height) {
  GLuint target = 0;
  GLuint framebuffer = 0;
  glGenRenderbuffers(1, &target);
  glBindRenderbuffer(GL_RENDERBUFFER, target);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
  glViewport(0, 0, width, height);

  constexpr std::array<float, 6> kCorners{-1, -1, 3, -1, -1, 3};
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, kCorners.data());
  glEnableVertexAttribArray(0);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  Pixels pixels(static_cast<size_t>(width) * static_cast<size_t>(height));
  glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  return pixels;
}

class OpenGl : public testing::TestWithParam<OpenGlCase> {};

TEST_P(OpenGl, MirrorsEveryHostPixel) {
  const OpenGlCase& shaders = GetParam();
  const Translation vertex = translated(shaders.vertex, conversion("a.vert", shaders.output, shaders.environment));
  const Translation fragment = translated(shaders.fragment, conversion("a.frag", shaders.output, shaders.environment));
  const Context context(fragment.target->language == Language::Essl);
  const GLuint program = useProgram(vertex, fragment);
  glUniform4f(glGetUniformLocation(program, "tint"), 1, 1, 1, 1);
  const bool fetches = fragment.report->features.has(Feature::TexelFetch);
  for (const float scale : {1.0F, 0.75F, 1.5F, 3.0F}) {
    const auto width = static_cast<int>(kWidth * scale);
    const auto height = static_cast<int>(kHeight * scale);
    bindTable(program, vertex, scale, 1);
    bindTable(program, fragment, scale, 2);
    bindSource(program, *fragment.target, shaders.textureKind, width, height);
    ASSERT_TRUE(draw(width, height) == mirrored(positions(width, height), scale, fetches))
        << "at scale " << scale << '\n'
        << fragment.bytes;
    EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
  }
}

INSTANTIATE_TEST_SUITE_P(Mesa, OpenGl, testing::ValuesIn(kOpenGlCases),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace renderscale::test
