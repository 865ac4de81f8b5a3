def test_every_call_has_a_summary_and_movies_come_first(client, db):
    schema = client.get("/api/v1/schema/?format=json").json()
    assert all(call["summary"] for path in schema["paths"].values() for call in path.values())
    prediction = schema["paths"]["/api/v1/movies/{movie_id}/prediction/"]["get"]
    assert prediction["summary"] == "Your predicted stars and why"
    assert prediction["description"] == "Your own rating of this movie is left out."
    assert schema["tags"][0] == {"name": "movies"}
    assert "Authorization: Token" in schema["info"]["description"]


def test_the_page_leads_back_to_the_site(client, db):
    assert '<a href="/">← Back to MOVSOM</a>' in client.get("/api/v1/docs/").text
