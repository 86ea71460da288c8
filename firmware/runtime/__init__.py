"""The running table: it joins the camera, the panel and the server to the Table."""
