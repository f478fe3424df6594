bundles:
  census: census.json
