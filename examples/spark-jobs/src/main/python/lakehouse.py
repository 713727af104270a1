"""Keeps each table of a topic in the catalog lake. Takes Kafka's servers, the topic and a checkpoint folder."""
import sys
from contextlib import closing

from pyspark.sql import SparkSession

servers, topic, checkpoint = sys.argv[1:]
spark = SparkSession.builder.getOrCreate()
NetChanges = spark._jvm.io.changewire.spark.NetChanges

def merge(batch, batch_id):
    with closing(NetChanges.of(batch._jdf, "canal-protobuf", {}, checkpoint + "/changewire", batch_id)) as changes:
        changes.mergeInto("lake")

kafka = {"kafka.bootstrap.servers": servers, "subscribe": topic, "startingOffsets": "earliest"}
stream = spark.readStream.format("kafka").options(**kafka, maxOffsetsPerTrigger=1_000_000).load()
stream.writeStream.foreachBatch(merge).trigger(availableNow=True).start(checkpointLocation=checkpoint).awaitTermination()
