"""Prints what a file of Canal's JSON does to each table."""
import sys
from contextlib import closing

from pyspark.sql import DataFrame, SparkSession

spark = SparkSession.builder.getOrCreate()
lines = spark.sparkContext.textFile(sys.argv[1]).zipWithIndex().toDF("value STRING, offset BIGINT")
batch = lines.selectExpr("*", "0 AS partition")

with closing(spark._jvm.io.changewire.spark.NetChanges.of(batch._jdf, "canal-json", {"time-zone": "UTC"})) as changes:
    for step in changes.steps():
        print("step", step.kind(), step.table().name(), step.schema().toDDL())
        for change in DataFrame(step.rows(), spark).collect():
            print("change", change.op, change.key.id)
