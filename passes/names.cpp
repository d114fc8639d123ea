#include <renderscale/report.hpp>

namespace renderscale {
namespace {

struct Wording {
  std::string_view name;
  std::string_view description;
};

Wording wording(Reason reason) {
  switch (reason) {
    case Reason::NotTwoDimensional: return {"not_2d", "only 2D images are scaled"};
    case Reason::UnknownInstruction:
      return {"unknown_instruction", "an instruction that the patcher doesn't know takes an image or a buffer"};
    case Reason::UnknownImage: return {"unknown_image", "an image can't be traced to its descriptor"};
    case Reason::ImageAtomics: return {"image_atomics", "image atomics count native texels"};
    case Reason::MixedCoordinates:
      return {"mixed_coordinates", "one instruction samples with both normalized and unnormalized coordinates"};
    case Reason::ScatteredStore:
      return {"scattered_store", "a fragment stores away from its own position, so host texels could be missed"};
    case Reason::StoreWithoutPixels: return {"store_without_pixels", "written by a stage that has no pixels"};
    case Reason::WholePixelCentres:
      return {"whole_pixel_centres", "pixel centres are whole numbers, as only OpenGL allows"};
    case Reason::NativePass: return {"native_pass", "written by a pass that stays native"};
    case Reason::NativeImage: return {"native_image", "writes an image that can't be scaled"};
    case Reason::ImageUpdate: return {"image_update", "copies of a group would read texels that other copies write"};
    case Reason::Atomics: return {"atomics", "atomics could not happen exactly once"};
    case Reason::BufferWrite: return {"buffer_write", "writes a buffer, which must happen as often as in the original"};
    case Reason::BufferUpdate: return {"buffer_update", "reads a buffer that it also writes"};
    case Reason::NoImageStore: return {"no_image_store", "writes no 2D image"};
    case Reason::SwitchedOff: return {"switched_off", "the options leave its dispatch or a store alone"};
    case Reason::SeveralEntryPoints: return {"several_entry_points", "shares its module with other entry points"};
    case Reason::Cooperation:
      return {"cooperation", "invocations may work together, by shared memory, barriers or subgroups"};
    case Reason::SeveralImages: return {"several_images", "writes more than one image"};
    case Reason::ComputedPosition: return {"computed_position", "stores away from the invocation's own position"};
    case Reason::OwnPosition: return {"own_position", "independent invocations store at their own position"};
  }
  return {};
}

}  // namespace

std::string_view name(Reason reason) { return wording(reason).name; }
std::string_view describe(Reason reason) { return wording(reason).description; }

std::string_view name(Feature feature) {
  switch (feature) {
    case Feature::FragCoord: return "frag_coord";
    case Feature::TexelFetch: return "texel_fetch";
    case Feature::SizeQuery: return "size_query";
    case Feature::SampleOffset: return "sample_offset";
    case Feature::PointSize: return "point_size";
    case Feature::Unnormalized: return "unnormalized";
    case Feature::Gather: return "gather";
    case Feature::ImageStore: return "image_store";
    case Feature::Dispatch: return "dispatch";
  }
  return {};
}

std::string_view name(Usage usage) {
  switch (usage) {
    case Usage::Sample: return "sample";
    case Usage::Fetch: return "fetch";
    case Usage::SizeQuery: return "size_query";
    case Usage::Gather: return "gather";
    case Usage::Offset: return "offset";
    case Usage::Read: return "read";
    case Usage::Write: return "write";
    case Usage::Atomic: return "atomic";
  }
  return {};
}

std::string_view name(Dispatch dispatch) {
  switch (dispatch) {
    case Dispatch::Native: return "native";
    case Dispatch::Scaled: return "scaled";
    case Dispatch::Replicated: return "replicated";
  }
  return {};
}

std::string_view name(TableKind kind) {
  switch (kind) {
    case TableKind::Uniform: return "uniform";
    case TableKind::Storage: return "storage";
    case TableKind::PushConstant: return "push_constant";
  }
  return {};
}

std::string_view name(PhaseStep step) {
  switch (step) {
    case PhaseStep::Centre: return "centre";
    case PhaseStep::Position: return "position";
    case PhaseStep::Fraction: return "fraction";
    case PhaseStep::Flipped: return "flipped";
    case PhaseStep::Divided: return "divided";
    case PhaseStep::Untraced: return "untraced";
  }
  return {};
}

}  // namespace renderscale
