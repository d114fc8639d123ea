cbuffer Size : register(b2) { uint2 size; float weights[3]; float last; };
Texture2D<float4> scene : register(t3);
RWTexture2D<unorm float4> result : register(u1);

[numthreads(8, 8, 1)] void main(uint2 id : SV_DispatchThreadID) {
  result[id] = scene[size - id] * weights[2] + last;
}
