"""Times the Spark function on two executor processes of one core each.

python -m benchmarks.spark --data DIR
"""

import os
import sys
from pathlib import Path

import click
import pyspark
from pyspark.sql import SparkSession

from benchmarks.probes import seconds
from benchmarks.texts import count, paragraphs, plentiful
from eigenname.integrations.spark import with_entities


@click.command(help=__doc__)
@click.option("--data", required=True, type=Path, help="Holds silver/.")
def main(data: Path) -> None:
    os.environ.update(
        PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1", SPARK_HOME=pyspark.__path__[0]
    )
    sentences = plentiful(data, "de", 5_000_000)
    with SparkSession.builder.master("local-cluster[2,1,1024]").getOrCreate() as spark:
        rows = [(text,) for text in paragraphs(sentences)]
        frame = spark.createDataFrame(rows, "text string").repartition(4).cache()
        frame.count()
        spent = seconds(with_entities(frame).write.format("noop").mode("overwrite").save)
    click.echo(f"{count(sentences) / spent:,.0f} tokens/s, loading the models included")


if __name__ == "__main__":
    main()
