name: Image

on:
  push:
    tags: ["v*"]

permissions:
  contents: read
  packages: write

jobs:
  publish:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Build and start
        run: docker compose up --build --detach --wait
      - name: Try
        run: |
          curl --fail-with-body http://127.0.0.1:5001/api -H 'Content-Type: application/json' \
            -d '{"data": {"tokens": [["Micha", "wohnt", "in", "Berlin"]]}}' \
            | jq --exit-status '[.tokens[0][][1]] == ["B-PER", "O", "O", "B-LOC"]'
      - name: Publish the image that was tried
        env:
          TOKEN: ${{ secrets.GITHUB_TOKEN }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
          tried=$(docker compose images --quiet eigenname)
          for tag in "${GITHUB_REF_NAME#v}" latest; do
            docker tag "$tried" "ghcr.io/${GITHUB_REPOSITORY,,}:$tag"
            docker push "ghcr.io/${GITHUB_REPOSITORY,,}:$tag"
          done
