import tensorflow as tf


def network(image, labels):
    """A script for TensorFlow 0.10, in which tf.mul is only text."""
    image = tf.image.resize_images(image, 32, 32)
    left, right = tf.split(3, 2, tf.reverse(image, [False, False, True, False]))
    joined = tf.concat(3, [tf.mul(left, 2.0), right])  # the channels
    logits = tf.reduce_mean(joined, reduction_indices=[1, 2])
    loss = tf.nn.softmax_cross_entropy_with_logits(logits, labels)
    tf.histogram_summary("loss", loss)
    return loss
