static const int kLayers = 2;
typedef float2 Place;
struct Surface { centroid float3 normal : NORMAL; noperspective float fog : FOG; };
struct Pixel {
  float4 position : SV_Position;
  float4 unused : COLOR0;
  Place uv[kLayers] : TEXCOORD3;
  Surface surface;
  nointerpolation uint id : Id;
  float2 planes : PLANES0;
};
struct Targets { float4 glow : SV_Target2; float4 color : SV_Target0; };

Targets main(Pixel pixel, float alsoUnused : EXTRA, bool front : SV_IsFrontFace, out float depth : SV_Depth) {
  Targets targets;
  targets.color = float4(pixel.uv[1], pixel.position.xy) * pixel.id;
  targets.glow = float4(pixel.surface.normal, pixel.planes.y);
  depth = front ? pixel.surface.fog : 0;
  return targets;
}
