import tensorflow as tf


def join(first, second):
    return tf.neg(tf.concat(first, second))
