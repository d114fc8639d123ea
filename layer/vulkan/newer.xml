<!-- Current Zink and DXVK refuse a device that lacks these extensions, so the layer has them with any headers.
     generate.py reads each from here if Vulkan's registry lacks it. newer.hpp has the structures. -->
<registry>
  <commands>
    <command>
      <proto><type>void</type> <name>vkCmdBindIndexBuffer2KHR</name></proto>
      <param><type>VkCommandBuffer</type> <name>commandBuffer</name></param>
      <param><type>VkBuffer</type> <name>buffer</name></param>
      <param><type>VkDeviceSize</type> <name>offset</name></param>
      <param><type>VkDeviceSize</type> <name>size</name></param>
      <param><type>VkIndexType</type> <name>indexType</name></param>
    </command>
  </commands>
  <extensions>
    <extension name="VK_KHR_maintenance5">
      <require><command name="vkCmdBindIndexBuffer2KHR"/></require>
    </extension>
    <extension name="VK_KHR_maintenance6"/>
    <!-- These two are the layer's own, and pacing/latency_types.hpp has their structures. -->
    <extension name="VK_AMD_anti_lag"/>
    <extension name="VK_NV_low_latency2"/>
  </extensions>
</registry>
