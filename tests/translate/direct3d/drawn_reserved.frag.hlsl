// $Globals skips the register of a cbuffer that is never read.
cbuffer Unused : register(b0) { float4 nothing; };
float4 placed : register(c2);
float2 loose;

float4 main(float4 position : SV_Position) : SV_Target { return placed * position.x + loose.xyxy; }
