"""A Pi camera, a webcam, a camera on the network or a video file, each as a stream of frames."""
