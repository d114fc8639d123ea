#include "app/panels.hpp"

#include <imgui.h>

#include "app/history.hpp"

namespace renderscale::demo {
namespace {

constexpr float kMargin = 12;
constexpr float kControlsWidth = 280;
constexpr float kTexturesWidth = 310;
constexpr size_t kPlottedFrames = 120;
constexpr float kLargestScale = 8;
constexpr int kLargestPreset = 4;
constexpr double kMebibyte = 1 << 20;

const ImVec4 kAccent{1, 0.62F, 0.3F, 1};

/// `corner` is 0 for the top left of the window, and 1 for the top right.
bool beginPanel(const char* title, float corner, float width) {
  const float room = ImGui::GetIO().DisplaySize.x - 2 * kMargin;
  ImGui::SetNextWindowPos({kMargin + corner * room, kMargin}, ImGuiCond_Always, {corner, 0});
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, ImGui::GetIO().DisplaySize.y - 2 * kMargin});
  return ImGui::Begin(title, nullptr, ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove);
}

void heading(const char* text) {
  ImGui::Spacing();
  ImGui::TextColored(kAccent, "%s", text);
}

template <class T, size_t Count>
void radioButtons(T& chosen, const std::array<Choice<T>, Count>& choices, size_t perRow) {
  for (size_t i = 0; i < Count; ++i) {
    if (i % perRow != 0) ImGui::SameLine();
    if (ImGui::RadioButton(choices[i].name, chosen == choices[i].value)) chosen = choices[i].value;
  }
}

void slider(const char* id, float& value, float lowest, float highest, const char* format) {
  ImGui::SetNextItemWidth(-1);
  ImGui::SliderFloat(id, &value, lowest, highest, format, ImGuiSliderFlags_AlwaysClamp);
}

void plot(const char* id, const std::vector<float>& milliseconds) {
  const float top = std::max(1.F, 1.2F * percentile(milliseconds, 0.95));
  ImGui::PlotLines(id, milliseconds.data(), static_cast<int>(milliseconds.size()), 0, nullptr, 0, top,
                   {ImGui::GetContentRegionAvail().x, 38});
}

void showScale(Settings& settings) {
  heading("Scale");
  slider("##scale", settings.scale, kMinScale, kLargestScale, "%.2fx");
  for (int preset = 1; preset <= kLargestPreset; ++preset) {
    if (ImGui::Button((std::to_string(preset) + "x").c_str(), {36, 0})) settings.scale = static_cast<float>(preset);
    ImGui::SameLine();
  }
  ImGui::Checkbox("split", &settings.split);
  heading("Output filter");
  radioButtons(settings.filter, kFilters, 3);
  ImGui::Checkbox("linear light", &settings.linearLight);
  ImGui::SameLine();
  ImGui::Checkbox("whole fit", &settings.wholeFit);
  ImGui::BeginDisabled(settings.filter != vulkan::Filter::Sharp);
  slider("##sharpness", settings.sharpness, 0, 1, "sharpness %.2f");
  ImGui::EndDisabled();
}

void showPacing(Settings& settings, const vulkan::SwapchainInfo& swapchain) {
  heading("Added GPU load");
  slider("##load", settings.load, 0, kMaxLoad, "%.0f ms");
  heading("Present mode");
  if (swapchain.presentMode != settings.presentMode) {
    ImGui::SameLine();
    ImGui::TextDisabled("(not offered)");
  }
  radioButtons(settings.presentMode, kPresentModes, kPresentModes.size());
  heading("Pacing");
  radioButtons(settings.pacing, kPacingModes, 1);
}

void showPlots(const Pacer& pacer) {
  const History history(pacer, kPlottedFrames);
  heading(pacer.status().signal == PacingSignal::PresentWait ? "Input to display" : "Input to GPU finish");
  ImGui::SameLine();
  ImGui::Text("%.1f ms", percentile(history.latencies, 0.5));
  plot("##latency", history.latencies);
  heading("Frame time");
  ImGui::SameLine();
  ImGui::Text("%.1f ms, %.1f fps", percentile(history.frameTimes, 0.5), framesPerSecond(history.frameTimes));
  plot("##frame time", history.frameTimes);
  heading("Uneven frames");
  ImGui::SameLine();
  ImGui::Text("%.0f%%", unevenPercent(history.frameTimes));
}

void showLog(const Diagnosis& diagnosis) {
  ImGui::Text("%.0f conversions, %.0f of them loans", static_cast<double>(diagnosis.statistics.conversions),
              static_cast<double>(diagnosis.statistics.loans));
  if (!ImGui::CollapsingHeader("Log, newest first")) return;
  for (const std::string& line : diagnosis.log) ImGui::TextWrapped("%s", line.c_str());
}

void showTextures(Session& session) {
  const Diagnosis diagnosis = session.diagnosis();
  if (ImGui::BeginTable("textures", 4, ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingStretchProp)) {
    for (const char* column : {"texture", "scale", "MiB", "reason"}) ImGui::TableSetupColumn(column);
    ImGui::TableHeadersRow();
    for (const auto& [texture, state, blame] : diagnosis.textures) {
      const auto [native, host] = state.resolution;
      ImGui::TableNextColumn();
      ImGui::Selectable(texture.c_str(), false, ImGuiSelectableFlags_SpanAllColumns);
      if (ImGui::IsItemHovered()) {
        ImGui::SetTooltip("%ux%u, held at %ux%u, after %.0f conversions:\n%s\n%s", native.width, native.height,
                          host.width, host.height, static_cast<double>(state.conversions),
                          std::string(describe(state.cause)).c_str(), blame.c_str());
      }
      ImGui::TableNextColumn();
      ImGui::Text("%.2fx", state.scale.x);
      ImGui::TableNextColumn();
      ImGui::Text("%5.1f", static_cast<double>(state.bytes) / kMebibyte);
      ImGui::TableNextColumn();
      ImGui::TextUnformatted(std::string(name(state.cause)).c_str());
    }
    ImGui::EndTable();
  }
  ImGui::Text("%.0f MiB allocated in all", static_cast<double>(session.gpu().allocatedBytes()) / kMebibyte);
  heading("What the game reads back");
  ImGui::Text("exposure %.2f, core %.0f%% visible", session.readings().exposure, 100 * session.readings().coreVisible);
  ImGui::TextDisabled("%s", session.gpu().properties().deviceName);
  showLog(diagnosis);
}

void markSplit() {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const float middle = window.x / 2;
  const float baseline = window.y - 2 * kMargin;
  ImDrawList* marks = ImGui::GetBackgroundDrawList();
  marks->AddLine({middle, 0}, {middle, window.y}, IM_COL32(255, 255, 255, 140));
  marks->AddText({middle - kMargin - ImGui::CalcTextSize("native").x, baseline}, IM_COL32_WHITE, "native");
  marks->AddText({middle + kMargin, baseline}, IM_COL32_WHITE, "scaled");
}

}  // namespace

void stylePanels() {
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowRounding = 8;
  style.FrameRounding = style.GrabRounding = 4;
  style.WindowBorderSize = 0;
  style.WindowPadding = {kMargin, 8};
  style.FramePadding = {6, 4};
  const auto paint = [&](std::initializer_list<ImGuiCol> parts, ImVec4 color) {
    for (const ImGuiCol part : parts) style.Colors[part] = color;
  };
  paint({ImGuiCol_WindowBg}, {0.04F, 0.04F, 0.09F, 0.8F});
  paint({ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_TableHeaderBg, ImGuiCol_FrameBg, ImGuiCol_Button},
        {0.18F, 0.17F, 0.33F, 0.85F});
  paint({ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_PlotLines}, kAccent);
}

void showPanels(Settings& settings, Session& session, const vulkan::SwapchainInfo& swapchain) {
  if (beginPanel("Drag the cubes to turn them", 0, kControlsWidth)) {
    showScale(settings);
    showPacing(settings, swapchain);
    showPlots(session.pacer());
  }
  ImGui::End();
  if (ImGui::GetIO().DisplaySize.x >= kControlsWidth + kTexturesWidth + 2 * kMargin) {  // or it covers the controls
    if (beginPanel("Textures", 1, kTexturesWidth)) showTextures(session);
    ImGui::End();
  }
  if (settings.split) markSplit();
}

}  // namespace renderscale::demo
