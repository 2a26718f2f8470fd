"""What a document and its run show: data, models, values and claims."""
