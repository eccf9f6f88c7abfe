"""An ordinary rclpy node to tune, which prints what is done to it."""

import json

import rclpy
from rcl_interfaces.msg import FloatingPointRange, ParameterDescriptor, SetParametersResult
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import Float64, String
from std_srvs.srv import Trigger


def changed(parameters):
    values = {parameter.name: parameter.value for parameter in parameters}
    if values.get("blades") == 13:
        return SetParametersResult(successful=False, reason="unlucky")
    if values.get("blades") == 21:
        states.publish(String(data="jammed"))
    print(json.dumps(values), flush=True)
    return SetParametersResult(successful=True)


def stop(_, response):
    print(json.dumps("stop"), flush=True)
    states.publish(String(data="off"))
    response.success = True
    return response


rclpy.init()
node = rclpy.create_node("fan", namespace="room")
limits = [FloatingPointRange(from_value=0.0, to_value=10.0)]
node.declare_parameter("motor.speed", 1.0, ParameterDescriptor(floating_point_range=limits))
node.declare_parameter("blades", 2)
node.declare_parameter("mass", 1.0, ParameterDescriptor(read_only=True))
node.add_on_set_parameters_callback(changed)
node.create_service(Trigger, "stop", stop)
states = node.create_publisher(String, "state", QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL))
states.publish(String(data="on"))
speeds = node.create_publisher(Float64, "speed", 1)
node.create_timer(0.02, lambda: speeds.publish(Float64(data=node.get_parameter("motor.speed").value)))
rclpy.spin(node)
