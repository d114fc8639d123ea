// Each member is read, and each leaves a gap that Direct3D fills and Vulkan doesn't.
typedef row_major float2x3 Rows;
struct Light { float3 direction; };
struct Lamp { float power; float2 cone; Light light; float range; float steps[2]; float last; };

cbuffer Arrays : register(b0) { float weights[2]; float gain; float2 pairs[2]; float2 afterPairs; float grid[2][2]; float3 end; };
cbuffer Matrices : register(b1) {
  float3x3 square; float afterSquare;
  Rows rows; float afterRows;
  column_major float2x3 columns; float2 afterColumns;
  row_major float3x2 list[2]; float afterList;
};
cbuffer Structs : register(b2) { float first; Light sun; float afterSun; Lamp lamps[2]; float afterLamps; };
cbuffer Vectors : register(b3) { float x; float3 yzw; float one; float2 two; float2 crossing; bool flag; half small; };

float4 main(float4 position : SV_Position) : SV_Target {
  float4 sum = float4(weights[1] + gain + grid[1][0], pairs[1] + afterPairs, 0) + end.xyzx;
  sum.xyz += mul(square, position.xyz) * afterSquare + rows[1] * afterRows + columns[1] * afterColumns.y;
  sum.xy += list[1][2] * afterList;
  Lamp lamp = lamps[1];
  sum += float4(sun.direction * first + lamp.light.direction, afterSun + afterLamps);
  sum += float4(lamp.cone, lamp.range * lamp.power, lamp.steps[1] + lamp.last);
  return sum + float4(x, yzw) + float4(two, crossing) * (flag ? one : 0) + small;
}
