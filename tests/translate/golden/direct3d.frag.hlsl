cbuffer Grading : register(b0) { float4 tint; };
Texture2D<float4> scene : register(t0);

float4 main(float4 position : SV_Position, float4 shade : COLOR0) : SV_Target {
  return scene.Load(int3(position.xy, 0)) * tint * shade;
}
