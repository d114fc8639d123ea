// Stated offsets: out of order, unaligned, and in the last row of an array.
cbuffer Placed : register(b1) {
  float4 late : packoffset(c5);
  float3 shifted : packoffset(c0.y);
  float early : packoffset(c0);
  float steps[2] : packoffset(c2);
  float2 tail : packoffset(c3.y);
};

float4 main(float4 position : SV_Position) : SV_Target {
  return late * position.x + float4(early, shifted) + float4(steps[1], tail, position.w);
}
