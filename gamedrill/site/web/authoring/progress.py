"""The course's jobs, as the pages and their script reach them."""

from flask import current_app, request

from gamedrill.site.authoring.jobs import Jobs
from gamedrill.site.web.authoring.editing import for_the_instructor
from gamedrill.site.web.context import course

blueprint = for_the_instructor("progress")


def jobs() -> Jobs:
    found: Jobs = current_app.extensions.setdefault("jobs", Jobs(course().folder))
    return found


@blueprint.get("/progress")
def of_job() -> dict[str, object]:
    job = jobs().latest(request.args.get("job", ""))
    return {"doing": job.doing, "share": job.share} if job and not job.has_ended else {"ended": True}


@blueprint.get("/progress/builds")
def of_builds() -> dict[str, object]:
    course().keep_up()
    return {"doing": "The site is applying the latest changes"} if course().is_building else {"ended": True}
