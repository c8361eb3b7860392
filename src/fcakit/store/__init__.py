"""Results on disk: a folder of Parquet files, one for each lectic range."""
