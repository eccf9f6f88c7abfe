<?xml version="1.0" encoding="UTF-8"?>
<!-- The Fast DDS profile of simulations: UDP on 127.0.0.1, with no multicast.
     Not shared memory: there a subscriber that is killed can leave a lock that stalls its publishers for seconds. -->
<dds xmlns="http://www.eprosima.com">
  <profiles>
    <transport_descriptors>
      <transport_descriptor>
        <transport_id>localhost</transport_id>
        <type>UDPv4</type>
        <receiveBufferSize>4194304</receiveBufferSize>
        <interfaceWhiteList><address>127.0.0.1</address></interfaceWhiteList>
        <!-- How many processes of one domain can find each other. -->
        <maxInitialPeersRange>40</maxInitialPeersRange>
      </transport_descriptor>
    </transport_descriptors>
    <participant profile_name="athletic_simulation" is_default_profile="true">
      <rtps>
        <userTransports>
          <transport_id>localhost</transport_id>
        </userTransports>
        <useBuiltinTransports>false</useBuiltinTransports>
        <!-- Left empty, either list would fall back on multicast. -->
        <builtin>
          <initialPeersList>
            <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
          </initialPeersList>
          <metatrafficUnicastLocatorList>
            <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
          </metatrafficUnicastLocatorList>
        </builtin>
      </rtps>
    </participant>
  </profiles>
</dds>
