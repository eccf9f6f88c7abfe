rosbag2_bagfile_information:
  version: 5
  storage_identifier: mcap
  starting_time:
    nanoseconds_since_epoch: 998000000
  duration:
    nanoseconds: 6000000
  message_count: 7
  topics_with_message_count:
  - topic_metadata:
      name: /joint_states
      type: sensor_msgs/msg/JointState
      serialization_format: cdr
      offered_qos_profiles: ''
    message_count: 4
  - topic_metadata:
      name: /applied_commands
      type: trajectory_msgs/msg/JointTrajectory
      serialization_format: cdr
      offered_qos_profiles: ''
    message_count: 3
  compression_format: ''
  compression_mode: ''
  relative_file_paths:
  - format_1_0.mcap
  files:
  - path: format_1_0.mcap
    starting_time:
      nanoseconds_since_epoch: 998000000
    duration:
      nanoseconds: 6000000
    message_count: 7
