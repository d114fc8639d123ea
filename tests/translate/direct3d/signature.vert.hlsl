struct Corner { float3 position : POSITION; float4 unused : BLENDWEIGHT; float4x4 world : WORLD; };
struct Place { float4 position : SV_Position; };
struct Pixel {
  Place place;
  float2 uv[2] : TEXCOORD3;
  nointerpolation uint id : Id;
  float3 near : PLANES0;
  float2 far : PLANES1;
};

Pixel main(Corner corner, uint vertex : SV_VertexID, uint instance : SV_InstanceID, inout float4 color : COLOR1,
           out float fog : FOG) {
  Pixel pixel;
  pixel.place.position = mul(float4(corner.position, 1), corner.world);
  pixel.uv[0] = corner.position.xy;
  pixel.uv[1] = corner.position.yz;
  pixel.id = vertex;
  pixel.near = corner.position;
  pixel.far = color.xy;
  color *= 2;
  fog = 1;
  return pixel;
}
