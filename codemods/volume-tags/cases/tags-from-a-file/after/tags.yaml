Name: web
Owner: null
