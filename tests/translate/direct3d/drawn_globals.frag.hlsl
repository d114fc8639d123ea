// Uniforms outside a cbuffer, names that GLSL reserves, and registers that the compiler picks.
#pragma pack_matrix(row_major)
static const float kHalf = 0.5;
float gain = 2.5;
float3 _Tint = {1, kHalf, 0};
float2x3 turn;
const float bias = 1;
#pragma pack_matrix(column_major)
float2x2 spin;
float filter;

float2x2 twice(float2x2 m) {
  float2x2 sum = m + m;
  return sum;
}

Texture2D unused : register(t0);
Texture2D neverRead;
Texture2D input;
Texture2D<float> mask;
SamplerState nearest;
cbuffer Grading { float4 position; };

float4 main(float4 pixel : SV_Position) : SV_Target {
  float4 color = input.Sample(nearest, pixel.xy / 4) * mask.Load(int3(1, 2, 0)) * gain;
  return color + float4(_Tint + turn[1], filter) + position + twice(spin)[0].xyxy * bias;
}
